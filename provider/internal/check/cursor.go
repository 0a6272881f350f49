package check

import "iter"

// cursor moves through JSON that is known to be valid. Unlike json.Decoder, it copies nothing.
type cursor struct {
	text []byte
	at   int
}

func isSeparator(b byte) bool { return b <= ' ' || b == ',' || b == ':' }

// peek moves to the next value, key or closing bracket, and returns its first byte.
func (c *cursor) peek() byte {
	for isSeparator(c.text[c.at]) {
		c.at++
	}
	return c.text[c.at]
}

// entries stops before each value of an object or a list, which the caller must move past. It yields an object's keys
// as they are written, without the quotes.
func (c *cursor) entries() iter.Seq[[]byte] {
	return func(yield func(key []byte) bool) {
		isObject := c.peek() == '{'
		c.at++
		for !isClosing(c.peek()) {
			var key []byte
			if isObject {
				quoted := c.skip()
				key = quoted[1 : len(quoted)-1]
			}
			if !yield(key) {
				return
			}
		}
		c.at++
	}
}

func isClosing(b byte) bool { return b == '}' || b == ']' }

// skip moves past one value, and returns its text.
func (c *cursor) skip() []byte {
	c.peek()
	from, depth := c.at, 0
	for {
		switch c.peek() {
		case '{', '[':
			depth++
			c.at++
		case '}', ']':
			depth--
			c.at++
		case '"':
			c.skipString()
		default:
			c.skipLiteral()
		}
		if depth == 0 {
			return c.text[from:c.at]
		}
	}
}

func (c *cursor) skipString() {
	for c.at++; c.text[c.at] != '"'; c.at++ {
		if c.text[c.at] == '\\' {
			c.at++
		}
	}
	c.at++
}

func (c *cursor) skipLiteral() {
	for c.at < len(c.text) && !isSeparator(c.text[c.at]) && !isClosing(c.text[c.at]) {
		c.at++
	}
}
