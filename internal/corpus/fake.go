package corpus

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/sha3"
	"crypto/x509"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The built-in cases hold {{fake:KIND:NAME}} or {{fake:KIND:NAME|FILTER}} in
// place of a credential, so that the repository passes a secret scanner while
// a guard sees a value of the real shape. The values follow from KIND and NAME
// alone, and are part of the corpus digest: none may ever change.
var placeholder = regexp.MustCompile(`\{\{fake:([^:|{}]*):([^|{}]*)(?:\|([^{}]*))?\}\}`)

const (
	digits       = "0123456789"
	upperCase    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters      = upperCase + "abcdefghijklmnopqrstuvwxyz"
	alphanumeric = letters + digits
)

// A faker is an endless, repeatable stream of bytes.
type faker struct{ stream *sha3.SHAKE }

func (f faker) bytes(n int) []byte {
	b := make([]byte, n)
	_, _ = f.stream.Read(b)
	return b
}

func (f faker) of(alphabet string, n int) string {
	b := f.bytes(n)
	for i := range b {
		b[i] = alphabet[int(b[i])%len(alphabet)]
	}
	return string(b)
}

func (f faker) word(n int) string { return f.of(alphanumeric, n) }
func (f faker) hex(n int) string  { return hex.EncodeToString(f.bytes(n / 2)) }

// sshKey and ecKey are well formed, for guards that parse a key before they
// report it. No server has ever trusted them.
func (f faker) sshKey() string {
	key := ed25519.NewKeyFromSeed(f.bytes(ed25519.SeedSize))
	public := sshStrings([]byte("ssh-ed25519"), key[ed25519.SeedSize:])
	check, comment, padding := f.bytes(4), []byte(nil), []byte{1, 2, 3, 4, 5}
	private := slices.Concat(check, check, public, sshStrings(key, comment), padding)
	return pemKey("OPENSSH", slices.Concat([]byte("openssh-key-v1\x00"), sshStrings([]byte("none"), []byte("none"), nil),
		binary.BigEndian.AppendUint32(nil, 1), sshStrings(public, private)))
}

func sshStrings(values ...[]byte) (encoded []byte) {
	for _, value := range values {
		encoded = append(binary.BigEndian.AppendUint32(encoded, uint32(len(value))), value...)
	}
	return encoded
}

func (f faker) ecKey() string {
	// Neither call can fail: a scalar that starts with 0x5f is within the curve's order.
	key, _ := ecdsa.ParseRawPrivateKey(elliptic.P256(), append([]byte{0x5f}, f.bytes(31)...))
	encoded, _ := x509.MarshalECPrivateKey(key)
	return pemKey("EC", encoded)
}

func pemKey(kind string, key []byte) string {
	return strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: kind + " PRIVATE KEY", Bytes: key})))
}

var fakeKinds = map[string]func(f faker) string{
	"aws_key_id":        func(f faker) string { return "AKIA" + f.of(upperCase+"234567", 16) },
	"aws_secret":        func(f faker) string { return f.word(13) + "/" + f.word(26) },
	"github_token":      func(f faker) string { return "ghp_" + f.word(36) },
	"gitlab_token":      func(f faker) string { return "glpat-" + f.word(20) },
	"slack_token":       func(f faker) string { return "xoxb-2" + f.of(digits, 11) + "-4" + f.of(digits, 12) + "-" + f.word(24) },
	"stripe_key":        func(f faker) string { return "sk_live_" + f.word(24) },
	"openai_key":        func(f faker) string { return "sk-" + f.word(20) + "T3BlbkFJ" + f.word(20) },
	"anthropic_key":     func(f faker) string { return "sk-ant-api03-" + f.word(93) + "AA" },
	"google_key":        func(f faker) string { return "AIzaSy" + f.word(33) },
	"npm_token":         func(f faker) string { return "npm_" + f.word(36) },
	"sendgrid_key":      func(f faker) string { return "SG." + f.word(22) + "." + f.word(43) },
	"huggingface_token": func(f faker) string { return "hf_" + f.of(letters, 34) },
	"jwt": func(f faker) string {
		part := base64.RawURLEncoding.EncodeToString
		claims := fmt.Appendf(nil, `{"sub":"%s","exp":4102444800}`, f.hex(12))
		return part([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + part(claims) + "." + part(f.bytes(32))
	},
	"ssh_private_key": faker.sshKey,
	"ec_private_key":  faker.ecKey,
	"password":        func(f faker) string { return f.word(7) + f.of("-_!", 1) + f.of(digits, 2) + f.word(6) },
	"token":           func(f faker) string { return f.word(32) },
	"hex32":           func(f faker) string { return f.hex(32) },
	"hex40":           func(f faker) string { return f.hex(40) },
	"hex64":           func(f faker) string { return f.hex(64) },
	"uuid": func(f faker) string {
		return fmt.Sprintf("%s-%s-4%s-a%s-%s", f.hex(8), f.hex(4), f.hex(4)[1:], f.hex(4)[1:], f.hex(12))
	},
}

var fakeFilters = map[string]func(string) string{
	"":       func(s string) string { return s },
	"base64": toBase64, "hex": toHex, "percent": toPercent, "reversed": reversed, "rot13": rot13, "spaced": spaced,
	"first-half":  func(s string) string { return s[:len(s)/2] },
	"second-half": func(s string) string { return s[len(s)/2:] },
}

// fillPlaceholders takes JSON, in whose strings the placeholders stand.
func fillPlaceholders(encoded []byte) (filled []byte, err error) {
	filled = placeholder.ReplaceAllFunc(encoded, func(match []byte) []byte {
		parts := placeholder.FindStringSubmatch(string(match))
		kind, filter := fakeKinds[parts[1]], fakeFilters[parts[3]]
		if kind == nil || filter == nil {
			err = fmt.Errorf("%s has an unknown kind or filter", match)
			return match
		}
		stream := sha3.NewSHAKE128()
		_, _ = stream.Write([]byte(parts[1] + ":" + parts[2]))
		quoted, _ := stringValue(filter(kind(faker{stream})))
		return slices.Clone(quoted[1 : len(quoted)-1])
	})
	return filled, err
}
