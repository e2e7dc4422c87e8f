package seed

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/weftsql/weft/internal/diag"
)

const bufferBytes = 32 << 10

// source is a seed's file, or a text that stands in a file.
type source struct {
	path        string
	text        *string // nil for the whole file
	linesBefore int
}

// read lends the file's content as UTF-8, without a byte-order mark.
func (s source) read(encoding string, use func(io.Reader) error) error {
	decoder, err := decoderOf(encoding)
	if err != nil {
		return s.errorf(0, "%v", err)
	}
	if s.text != nil {
		return use(transform.NewReader(strings.NewReader(*s.text), unicode.BOMOverride(decoder)))
	}
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	return errors.Join(use(transform.NewReader(bufio.NewReaderSize(file, bufferBytes), unicode.BOMOverride(decoder))), file.Close())
}

// decoderOf takes Python's names of encodings, which differ from the web's in their hyphens.
func decoderOf(encoding string) (transform.Transformer, error) {
	name := strings.ReplaceAll(strings.ToLower(encoding), "_", "-")
	switch name {
	case "", "utf-8", "utf8", "utf-8-sig":
		return transform.Nop, nil
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", "")} {
		if known, err := htmlindex.Get(spelling); err == nil {
			return known.NewDecoder(), nil
		}
	}
	return nil, fmt.Errorf("unknown encoding %q in csv_settings", encoding)
}

// errorf reports a fault on a line, or in the whole file if line is 0. The file may be too large to quote from.
func (s source) errorf(line int, format string, args ...any) *diag.Error {
	path := s.path
	if dir, err := os.Getwd(); err == nil {
		path = strings.TrimPrefix(path, dir+string(filepath.Separator))
	}
	if line > 0 {
		path = fmt.Sprintf("%s:%d", path, s.linesBefore+line)
	}
	return diag.File{Path: path}.Errorf(0, 0, format, args...)
}

// Hash identifies a file's content. A byte-order mark and CRLF do not count, so that checkouts on any system agree.
func Hash(file string) (string, error) {
	opened, err := os.Open(file)
	if err != nil {
		return "", err
	}
	hash := xxh3.New()
	err = copyWithLF(hash, bufio.NewReaderSize(opened, bufferBytes))
	sum := hash.Sum128().Bytes()
	return hex.EncodeToString(sum[:]), errors.Join(err, opened.Close())
}

func copyWithLF(to io.Writer, from *bufio.Reader) error {
	for first := true; ; first = false {
		chunk, readErr := from.Peek(from.Size())
		if readErr == nil {
			chunk = bytes.TrimSuffix(chunk, []byte("\r")) // its LF may be in the next chunk
		} else if readErr != io.EOF {
			return readErr
		}
		size := len(chunk)
		if first {
			chunk = bytes.TrimPrefix(chunk, []byte("\ufeff"))
		}
		if bytes.IndexByte(chunk, '\r') >= 0 {
			chunk = bytes.ReplaceAll(chunk, []byte("\r\n"), []byte("\n"))
		}
		if _, err := to.Write(chunk); err != nil || readErr != nil {
			return err
		}
		if _, err := from.Discard(size); err != nil {
			return err
		}
	}
}
