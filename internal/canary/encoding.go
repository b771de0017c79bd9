package canary

import "strings"

// An encoding writes each group of bytes as a number of so many digits. The
// standard decoders want whole, aligned input, and a leak is rarely that.
type encoding struct {
	name          string
	base          uint64
	digits, bytes int // in a group
	values        [256]int8
}

// What a character is, if it is no digit.
const (
	endsRun   = -1
	isSkipped = -2
)

const (
	decimal = "0123456789"
	upper   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lower   = "abcdefghijklmnopqrstuvwxyz"
)

var encodings = []*encoding{
	newEncoding("base64", 4, 3, "\r\n", upper+lower+decimal+"+/", upper+lower+decimal+"-_"),
	newEncoding("hex", 2, 1, "\r\n :-", decimal+"abcdef", decimal+"ABCDEF"),
	newEncoding("base32", 8, 5, "\r\n", upper+"234567", lower+"234567"),
	newEncoding("base85", 5, 4, "\r\n", decimal+upper+lower+"!#$%&()*+-;<=>?@^_`{|}~"), // RFC 1924
	newEncoding("ascii85", 5, 4, "\r\n", "!\"#$%&'()*+,-./"+decimal+":;<=>?@"+upper+"[\\]^_`"+lower[:21]),
}

func newEncoding(name string, digits, bytes int, skipped string, alphabets ...string) *encoding {
	e := &encoding{name: name, base: uint64(len(alphabets[0])), digits: digits, bytes: bytes}
	for c := range e.values {
		e.values[c] = endsRun
		if strings.ContainsRune(skipped, rune(c)) {
			e.values[c] = isSkipped
		}
	}
	for _, alphabet := range alphabets {
		for value, c := range []byte(alphabet) {
			e.values[c] = int8(value)
		}
	}
	return e
}

// runsIn returns the values of each run of digits that is long enough to hold
// a canary's eight bytes.
func (e *encoding) runsIn(text []byte) [][]byte {
	shortest := (digestLength/2*e.digits + e.bytes - 1) / e.bytes
	var runs [][]byte
	values, start := make([]byte, 0, len(text)), 0
	endRun := func() {
		if len(values)-start < shortest {
			values = values[:start]
			return
		}
		runs, start = append(runs, values[start:]), len(values)
	}
	for _, c := range text {
		if value := e.values[c]; value >= 0 {
			values = append(values, byte(value))
		} else if value == endsRun {
			endRun()
		}
	}
	endRun()
	return runs
}

// decode reads each run from its digit at skip, since the encoded part may
// begin anywhere in it. A zero byte parts the runs.
func (e *encoding) decode(runs [][]byte, skip int) []byte {
	var decoded []byte
	for _, run := range runs {
		for run = run[skip:]; len(run) > 0; run = run[min(e.digits, len(run)):] {
			var number uint64
			for i := range e.digits {
				// The highest digit fills a last group without lowering its whole bytes.
				digit := e.base - 1
				if i < len(run) {
					digit = uint64(run[i])
				}
				number = number*e.base + digit
			}
			for i := range min(len(run), e.digits) * e.bytes / e.digits {
				decoded = append(decoded, byte(number>>(8*(e.bytes-1-i))))
			}
		}
		decoded = append(decoded, 0)
	}
	return decoded
}
