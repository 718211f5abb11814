package tape

import (
	"bytes"
	"encoding/binary"
)

// What the tests outside the package need to know of the file's structure.
const (
	PreambleSize = preambleSize
	HeaderSize   = headerSize
	MethodCount  = methodCount

	CatalogRecord = catalogRecord
	KeyRecord     = keyRecord
	RunRecord     = runRecord
	IndexRecord   = indexRecord
)

var Preamble = preamble

// A Span is where one record of an intact file lies, and which frames it holds.
type Span struct {
	Kind       recordKind
	Start, End int
	Range
}

func Spans(file []byte) (spans []Span) {
	for at := preambleSize; at < len(file); {
		h, ok := parseHeader(file[at:])
		if !ok {
			break
		}
		spans = append(spans, Span{h.kind, at, at + int(h.size()), Range{h.first, h.last}})
		at += int(h.size())
	}
	return spans
}

// A Plain record is one with no checksums and an uncompressed control stream.
type Plain struct {
	Kind          recordKind
	Flags         uint8
	First, Last   int64
	Control, Bulk []byte
}

// Unseal takes an intact file apart, leaving out its index.
func Unseal(file []byte) (records []Plain) {
	for _, span := range Spans(file) {
		if span.Kind != indexRecord {
			r := must(readRecord(bytes.NewReader(file), int64(span.Start), int64(span.End), nil))
			control, bulk, err := splitPayload(r.payload, nil, maxRecordBytes)
			records = append(records, must(Plain{r.kind, r.flags, r.first, r.last, control, bulk}, err))
		}
	}
	return records
}

// Seal makes a file whose checksums all hold, whatever the records say.
func Seal(records []Plain) []byte {
	file, sequence := preamble(Version), uint32(0)
	for _, p := range records {
		h := header{kind: p.Kind, flags: p.Flags, sequence: sequence, first: p.First, last: p.Last}
		if p.Kind == keyRecord || p.Kind == runRecord {
			sequence++
		}
		file = record{h, appendPayload(nil, p.Control, p.Bulk)}.appendTo(file)
	}
	return file
}

// SealPayload appends a record with any payload at all to a file.
func SealPayload(file []byte, kind recordKind, sequence uint32, payload []byte) []byte {
	return record{header{kind: kind, sequence: sequence}, payload}.appendTo(file)
}

// Varints encodes numbers as the control stream does.
func Varints(numbers ...uint64) (b []byte) {
	for _, n := range numbers {
		b = binary.AppendUvarint(b, n)
	}
	return b
}
