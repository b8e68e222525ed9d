package parquetrows

import (
	"encoding/base64"
	"time"
	_ "time/tzdata" // so that a file reads the same on a machine that has no zones

	"github.com/google/flatbuffers/go"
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
	root := flatTable{flatbuffers.Table{Bytes: message[prefix:]}}.follow(0)
	var types []arrowType
	var visit func(fields []flatTable)
	visit = func(fields []flatTable) {
		for i := 0; i < len(fields) && len(types) <= leaves; i++ {
			children := fields[i].tables(fieldChildren)
			if len(children) > 0 {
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
	switch field.GetByteSlot(slot(fieldTypeNumber), 0) {
	case arrowTimestamp:
		return arrowType{zone: zoneNamed(field.table(fieldType).text(timestampZone))}
	case arrowDuration:
		const milliseconds = 1
		units := []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}
		duration := field.table(fieldType)
		return arrowType{unit: units[duration.GetInt16Slot(slot(durationUnit), milliseconds)]}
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

// A flatTable is a table of a FlatBuffers message, whose members go by number.
type flatTable struct{ flatbuffers.Table }

// slot returns the place of a member's offset, as generated code would have it.
func slot(member int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*member) }

// offset returns where a member lies in the table, or 0 if it is left out.
func (t flatTable) offset(member int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(slot(member)))
}

// follow returns the table that the offset at a place points to.
func (t flatTable) follow(at flatbuffers.UOffsetT) flatTable {
	t.Pos = t.Indirect(at)
	return t
}

// table returns a member that Arrow never leaves out.
func (t flatTable) table(member int) flatTable { return t.follow(t.Pos + t.offset(member)) }

func (t flatTable) tables(member int) (items []flatTable) {
	at := t.offset(member)
	if at != 0 {
		for i := range flatbuffers.UOffsetT(t.VectorLen(at)) {
			items = append(items, t.follow(t.Vector(at)+flatbuffers.SizeUOffsetT*i))
		}
	}
	return items
}

func (t flatTable) text(member int) string {
	at := t.offset(member)
	if at != 0 {
		return t.String(t.Pos + at)
	}
	return ""
}
