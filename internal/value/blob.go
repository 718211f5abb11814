package value

import (
	"encoding/binary"

	"github.com/hitstop-go/hitstop/internal/jsontree"
)

// A blob is a value of any shape as bytes: its kind, then a varint, which is
// the value's bits, or the length of the text or the number of fields that follow.

// linkTag stands for the kind of a reference to an entity that is followed by a path.
const linkTag Kind = 13

// AppendBlob encodes v.
func (v Value) AppendBlob(dst []byte) []byte {
	switch v.kind {
	case String, Opaque:
		return AppendBlobName(append(dst, byte(v.kind)), v.text)
	case Entity:
		if v.text != "" {
			return AppendBlobName(AppendBlobHead(dst, linkTag, v.bits), v.text)
		}
	case List, Object:
		dst = AppendBlobHead(dst, v.kind, uint64(len(v.fields)))
		for _, f := range v.fields {
			if v.kind == Object {
				dst = AppendBlobName(dst, f.Name)
			}
			dst = f.Value.AppendBlob(dst)
		}
		return dst
	}
	return AppendBlobHead(dst, v.kind, v.bits)
}

// AppendBlobHead encodes a scalar, or starts a list or object of n fields.
func AppendBlobHead(dst []byte, kind Kind, n uint64) []byte {
	return binary.AppendUvarint(append(dst, byte(kind)), n)
}

// AppendBlobName encodes the name of an object's next field.
func AppendBlobName(dst []byte, name string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(name))), name...)
}

// FromBlob decodes a blob. One that is malformed gives an opaque value that says so.
func FromBlob(blob string) Value {
	r := blobReader{rest: blob}
	v := r.value(0)
	if r.bad || r.rest != "" {
		return OfOpaque("unreadable")
	}
	return v
}

type blobReader struct {
	rest string
	bad  bool
}

func (r *blobReader) number() uint64 {
	n, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		r.bad = true
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *blobReader) take(n uint64) (s string) {
	if n > uint64(len(r.rest)) {
		r.bad = true
		return ""
	}
	s, r.rest = r.rest[:n], r.rest[n:]
	return s
}

func (r *blobReader) value(depth int) Value {
	tag := r.take(1)
	n := r.number()
	if !r.bad && Kind(tag[0]) == linkTag {
		return OfLink(ID(n), r.take(r.number()))
	}
	if r.bad || Kind(tag[0]) > Opaque || depth > jsontree.MaxDepth {
		r.bad = true
		return Value{}
	}
	v := Value{kind: Kind(tag[0])}
	switch v.kind {
	case String, Opaque:
		v.text = r.take(n)
	case List, Object:
		v.fields = make([]Field, 0, min(n, 16))
		for ; n > 0 && !r.bad; n-- {
			var name string
			if v.kind == Object {
				name = r.take(r.number())
			}
			v.fields = append(v.fields, Field{name, r.value(depth + 1)})
		}
	default:
		v.bits = n
	}
	return v
}
