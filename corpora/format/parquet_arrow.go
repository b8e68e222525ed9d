package format

import (
	"encoding/base64"
	"encoding/binary"
	"time"
	_ "time/tzdata" // so that a file reads the same on a machine that has no zones

	"github.com/parquet-go/parquet-go"
)

// An arrowType is what Arrow knows of a leaf and Parquet has no type for. Arrow's writers
// keep it in the file's metadata, as their own schema. The zero value adds nothing.
type arrowType struct {
	zone *time.Location // of a timestamp
	unit time.Duration  // of a duration
}

// The numbers that Arrow's Message.fbs and Schema.fbs give to members of tables, and to types.
const (
	messageHeader, schemaFields               = 2, 1
	fieldTypeNumber, fieldType, fieldChildren = 2, 3, 5
	timestampZone, durationUnit               = 1, 0

	arrowTimestamp, arrowDuration = 10, 18
)

// arrowTypes returns a type for each of a file's leaves. It panics if the schema is damaged.
func arrowTypes(file *parquet.File, leaves int) []arrowType {
	const prefix = 8 // a marker and the message's length
	encoded, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) <= prefix {
		return make([]arrowType, leaves)
	}
	root := flatTable{message[prefix:], 0}.follow(0)
	var types []arrowType
	var visit func(fields []flatTable)
	visit = func(fields []flatTable) {
		for i := 0; i < len(fields) && len(types) <= leaves; i++ {
			if children := fields[i].tables(fieldChildren); len(children) > 0 {
				visit(children)
			} else {
				types = append(types, arrowTypeOf(fields[i]))
			}
		}
	}
	visit(root.table(messageHeader).tables(schemaFields))
	if len(types) != leaves { // another program has changed the columns, and kept the metadata
		return make([]arrowType, leaves)
	}
	return types
}

func arrowTypeOf(field flatTable) arrowType {
	switch field.small(fieldTypeNumber, 0) {
	case arrowTimestamp:
		return arrowType{zone: zoneNamed(field.table(fieldType).text(timestampZone))}
	case arrowDuration:
		const milliseconds = 1
		units := []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}
		return arrowType{unit: units[field.table(fieldType).small(durationUnit, milliseconds)]}
	}
	return arrowType{}
}

// zoneNamed returns a zone such as Europe/Berlin or +05:30, or nil if it is unknown.
func zoneNamed(name string) *time.Location {
	if t, err := time.Parse("-07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset)
	}
	zone, _ := time.LoadLocation(name)
	return zone
}

// A flatTable is a place in a FlatBuffers message, where a table, a vector or a string starts.
type flatTable struct {
	message []byte
	at      int
}

func (t flatTable) word(at int) int { return int(binary.LittleEndian.Uint32(t.message[at:])) }

// follow returns what the offset at a place points to.
func (t flatTable) follow(at int) flatTable { return flatTable{t.message, at + t.word(at)} }

// member returns the place of a member, if it is present. A table starts with the distance back to the list of those places.
func (t flatTable) member(number int) (at int, present bool) {
	list := t.message[t.at-int(int32(t.word(t.at))):]
	entry := 4 + 2*number
	if entry >= int(binary.LittleEndian.Uint16(list)) {
		return 0, false
	}
	offset := int(binary.LittleEndian.Uint16(list[entry:]))
	return t.at + offset, offset != 0
}

// small returns a member that is below 256, or the default for which it was left out.
func (t flatTable) small(number int, byDefault byte) byte {
	if at, ok := t.member(number); ok {
		return t.message[at]
	}
	return byDefault
}

// table returns a member that Arrow never leaves out.
func (t flatTable) table(number int) flatTable {
	at, _ := t.member(number)
	return t.follow(at)
}

func (t flatTable) tables(number int) (items []flatTable) {
	if at, ok := t.member(number); ok {
		vector := t.follow(at).at
		for i := range t.word(vector) {
			items = append(items, t.follow(vector+4+4*i))
		}
	}
	return items
}

func (t flatTable) text(number int) string {
	at, ok := t.member(number)
	if !ok {
		return ""
	}
	start := t.follow(at).at
	return string(t.message[start+4:][:t.word(start)])
}
