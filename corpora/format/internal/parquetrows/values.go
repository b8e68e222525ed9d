package parquetrows

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	spec "github.com/parquet-go/parquet-go/format"
	"github.com/tidwall/gjson"
	"github.com/x448/float16"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/internal/base/jsontext"
)

// logicalType returns what a column's values stand for, or nil if they stand for themselves.
func logicalType(t parquet.Type) spec.LogicalTypeValue {
	logical := t.LogicalType()
	if logical != nil {
		return logical.Value
	}
	return nil
}

// appendCell writes a cell as JSON. A value for which JSON has no type is a string,
// spelled as Python prints it, which is also what pandas writes into a CSV file.
func appendCell(buf []byte, cell parquet.Value, leaf *node) []byte {
	if cell.IsNull() {
		return append(buf, "null"...)
	}
	unit := leaf.arrow.unit
	if unit != 0 {
		return appendFloat(buf, float64(cell.Int64())/float64(time.Second/unit), 64) // in seconds
	}
	switch logical := logicalType(leaf.Type()).(type) {
	case *spec.DateType:
		return appendText(buf, time.Unix(0, 0).UTC().AddDate(0, 0, int(cell.Int32())).Format(time.DateOnly))
	case *spec.TimeType:
		return appendText(buf, spellTime(instant(cell, logical.Unit), time.TimeOnly))
	case *spec.TimestampType:
		if !logical.IsAdjustedToUTC {
			return appendText(buf, spellTime(instant(cell, logical.Unit), time.DateTime))
		}
		t := instant(cell, logical.Unit).In(cmp.Or(leaf.arrow.zone, time.UTC))
		return appendText(buf, spellTime(t, time.DateTime)+t.Format("-07:00"))
	case *spec.DecimalType:
		return append(buf, spellDecimal(cell, logical.Scale)...)
	case *spec.UUIDType:
		b := cell.ByteArray()
		return fmt.Appendf(buf, `"%x-%x-%x-%x-%x"`, b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	case *spec.Float16Type:
		half := float16.Frombits(binary.LittleEndian.Uint16(cell.ByteArray()))
		return appendFloat(buf, float64(half.Float32()), 64)
	case *spec.IntType:
		if !logical.IsSigned && cell.Kind() == parquet.Int32 {
			return strconv.AppendUint(buf, uint64(cell.Uint32()), 10)
		}
		if !logical.IsSigned {
			return strconv.AppendUint(buf, cell.Uint64(), 10)
		}
	case *spec.JsonType:
		text := cell.ByteArray()
		if json.Valid(text) && utf8.Valid(text) {
			return norm.NFC.AppendString(buf, oneLine(text))
		}
	}
	return appendPhysical(buf, cell)
}

// appendPhysical writes a cell as it is stored. Bytes that are no text are written in base64.
func appendPhysical(buf []byte, cell parquet.Value) []byte {
	switch cell.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(buf, cell.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(buf, signed(cell), 10)
	case parquet.Int96:
		return appendText(buf, spellTime(sparkInstant(cell), time.DateTime))
	case parquet.Float:
		return appendFloat(buf, float64(cell.Float()), 32)
	case parquet.Double:
		return appendFloat(buf, cell.Double(), 64)
	}
	if !utf8.Valid(cell.ByteArray()) {
		return appendText(buf, base64.StdEncoding.EncodeToString(cell.ByteArray()))
	}
	return jsontext.AppendQuote(buf, norm.NFC.Bytes(cell.ByteArray()))
}

func appendText(buf []byte, text string) []byte {
	return jsontext.AppendQuote(buf, norm.NFC.String(text))
}

func signed(cell parquet.Value) int64 {
	if cell.Kind() == parquet.Int32 {
		return int64(cell.Int32())
	}
	return cell.Int64()
}

// appendFloat writes a float so that it reads back as one, as 2.0 and not 2. NaN is a data frame's missing value.
func appendFloat(buf []byte, x float64, bits int) []byte {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return append(buf, "null"...)
	case math.IsInf(x, 1):
		return append(buf, `"inf"`...)
	case math.IsInf(x, -1):
		return append(buf, `"-inf"`...)
	case size >= 1e21 || size != 0 && size < 1e-6:
		return strconv.AppendFloat(buf, x, 'e', -1, bits)
	}
	start := len(buf)
	buf = strconv.AppendFloat(buf, x, 'f', -1, bits)
	if !bytes.ContainsRune(buf[start:], '.') {
		buf = append(buf, ".0"...)
	}
	return buf
}

// maxDecimalScale is far above that of any writer, and keeps a damaged schema from asking for a billion digits.
const maxDecimalScale = 1000

// spellDecimal gives every digit of a decimal, which is stored as an integer or as its bytes in two's complement.
func spellDecimal(cell parquet.Value, scale int32) string {
	if scale < 0 || scale > maxDecimalScale {
		panic(fmt.Sprintf("a decimal has the scale %d", scale)) // reported as the library's panics are
	}
	unscaled := new(big.Int)
	kind := cell.Kind()
	if kind == parquet.Int32 || kind == parquet.Int64 {
		unscaled.SetInt64(signed(cell))
	} else {
		b := cell.ByteArray()
		unscaled.SetBytes(b)
		if len(b) > 0 && b[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return new(big.Rat).SetFrac(unscaled, divisor).FloatString(int(scale))
}

// instant returns the time that is a cell's number of units after the start of 1970.
func instant(cell parquet.Value, unit spec.TimeUnit) time.Time {
	length := unit.Value.Duration()
	perSecond := int64(time.Second / length)
	return time.Unix(signed(cell)/perSecond, signed(cell)%perSecond*length.Nanoseconds()).UTC()
}

// sparkInstant decodes the INT96 of Spark and Hive: the nanoseconds since midnight, and a Julian day.
func sparkInstant(cell parquet.Value) time.Time {
	const julianDayOf1970, secondsInDay = 2_440_588, 24 * 60 * 60
	words := cell.Int96()
	return time.Unix((int64(int32(words[2]))-julianDayOf1970)*secondsInDay, words.Int64()).UTC()
}

// spellTime gives a time with no fraction of a second, or with six or nine digits of it.
func spellTime(t time.Time, layout string) string {
	switch {
	case t.Nanosecond()%1000 != 0:
		layout += ".000000000"
	case t.Nanosecond() != 0:
		layout += ".000000"
	}
	return t.Format(layout)
}

// oneLine returns JSON as it is written, unless it has several lines.
func oneLine(text []byte) string {
	if bytes.Contains(text, []byte("\n")) {
		return gjson.GetBytes(text, "@ugly").Raw
	}
	return string(text)
}
