package signature

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

type hash = xxh3.Uint128

// hasher makes hashes of parts. Each part tells its own length, and each hash starts with a tag, so two different
// series of parts never give the same bytes. Hashes nest: one may begin and end between two parts of another.
type hasher struct{ bytes []byte }

// begin starts a hash, and gives the mark with which to end it.
func (h *hasher) begin(tag string) int {
	mark := len(h.bytes)
	h.text(tag)
	return mark
}

func (h *hasher) end(mark int) hash {
	sum := xxh3.Hash128(h.bytes[mark:])
	h.bytes = h.bytes[:mark]
	return sum
}

// of gives the hash of a tag, a text and other hashes.
func (h *hasher) of(tag, text string, parts ...hash) hash {
	mark := h.begin(tag)
	h.text(text)
	h.add(parts...)
	return h.end(mark)
}

func (h *hasher) add(parts ...hash) {
	for _, part := range parts {
		h.bytes = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(h.bytes, part.Hi), part.Lo)
	}
}

func (h *hasher) text(texts ...string) {
	for _, text := range texts {
		h.number(len(text))
		h.bytes = append(h.bytes, text...)
	}
}

func (h *hasher) number(n int) { h.bytes = binary.AppendVarint(h.bytes, int64(n)) }

func (h *hasher) flag(flags ...bool) {
	for _, set := range flags {
		if set {
			h.number(1)
		} else {
			h.number(0)
		}
	}
}

// once gives *memo, computing it the first time.
func once(memo *hash, compute func() hash) hash {
	if *memo == (hash{}) {
		*memo = compute()
	}
	return *memo
}
