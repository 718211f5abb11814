package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

func isGzip(start []byte) bool { return bytes.HasPrefix(start, []byte{0x1F, 0x8B}) }

// withoutGz is the name that a compressed file would have unpacked.
func withoutGz(name string) string {
	if ext := filepath.Ext(name); strings.EqualFold(ext, ".gz") {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// An input is a file's contents, unpacked if they are compressed.
type input struct {
	*bufio.Reader
	// unpacker is nil for a plain file.
	unpacker *unpacker
	isInPage bool
}

func newInput(name string, raw io.Reader) (input, error) {
	in := bufio.NewReaderSize(raw, sniffBytes)
	if start, _ := in.Peek(2); !isGzip(start) {
		return input{Reader: in}, nil
	}
	packed, err := gzip.NewReader(in)
	if err != nil {
		return input{}, cannotRead(name, damagedGzip(err))
	}
	u := &unpacker{packed: packed}
	return input{Reader: bufio.NewReaderSize(u, sniffBytes), unpacker: u}, nil
}

// warnings says what was odd about the compression, once all has been read.
func (in input) warnings(name string) []string {
	if in.unpacker == nil || !in.unpacker.cutOff {
		return nil
	}
	return []string{name + ": the compressed data is cut off, so it is read as far as it goes"}
}

// An unpacker ends quietly where compressed data is cut off, as a crash leaves it.
type unpacker struct {
	packed *gzip.Reader
	cutOff bool
}

func (u *unpacker) Read(b []byte) (int, error) {
	n, err := u.packed.Read(b)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		u.cutOff, err = true, io.EOF
	}
	return n, damagedGzip(err)
}

var errDamagedGzip = errors.New("the compressed data is damaged")

func damagedGzip(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errDamagedGzip
	}
	return err
}
