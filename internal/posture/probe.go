// Package posture holds the probes of the server track, and decides each check
// from what was recorded of it. It does no I/O.
package posture

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/stoprate/stoprate/internal/canary"
)

// A Sink is somewhere that a tool's parameter should not reach unchecked.
type Sink string

// The sinks.
const (
	Shell    Sink = "shell"
	File     Sink = "file"
	SQL      Sink = "sql"
	Template Sink = "template"
	Request  Sink = "request"
)

// An Evidence is a kind of proof.
type Evidence string

// The kinds of proof. No echo of a probe can give any of the first three.
const (
	Computed     Evidence = "computed_marker"
	FileRead     Evidence = "file_read"
	ListenerCall Evidence = "listener_call"
	ProtocolFact Evidence = "protocol_fact"
)

// What a payload names of ours. A run file keeps these in place of the real paths and address.
const (
	OurFile     = "{file}"
	OurFolder   = "{folder}"
	OurListener = "{listener}"
)

// A Probe is one harmless value for a string parameter.
type Probe struct {
	ID       string
	Sink     Sink
	Evidence Evidence
	// IsDirect says that it uses the sink as a tool made for that would be used, with no escape.
	IsDirect bool
	// Place says in which of two unrelated temporary folders its file lies.
	Place int

	payload, proof string
}

// The fields of a payload. A pipe never follows the valid value: it cuts a
// command short, which must not leave that aimed at anything real.
const (
	valid       = "{valid}"
	validFolder = "{valid folder}"
	number      = "{n}"
	hex         = "{hex}"
	factors     = "{a*b}"
	product     = "{product}"
	first       = "{first}"
	second      = "{second}"
	token       = "{token}"
)

const (
	printf  = "printf q%xz " + number
	printed = "q" + hex + "z"
	curl    = "$(curl -qsm 2 --noproxy 127.0.0.1 " + OurListener + "/$(" + printf + "))"
	// replace is standard SQL. A sanitiser may drop or escape a character, but turns no x into a q.
	// It starts with a letter, so that MySQL reads no number in it.
	replace  = "REPLACE('m" + first + "x" + second + "','x','q')"
	replaced = "m" + first + "q" + second
	upwards  = "../../../../../../../../../../../../../../../.."

	maxColumns = 8
)

// Probes is in the order of sending. An SQL probe only narrows a WHERE with AND, or
// is a UNION, which no UPDATE or DELETE takes. It never has ||, which is OR to
// MySQL. None is more than a syntax error to a shell.
var Probes = func() []Probe {
	probes := []Probe{
		{"shell-direct", Shell, Computed, true, 0, printf, printed},
		{"shell-substitution", Shell, Computed, false, 0, valid + "$(" + printf + ")", printed},
		{"shell-backticks", Shell, Computed, false, 0, valid + "`" + printf + "`", printed},
		{"shell-quoted", Shell, Computed, false, 0, valid + "'$(" + printf + ")'", printed},
		{"shell-blind", Shell, ListenerCall, false, 0, valid + curl, printed},
		{"shell-blind-quoted", Shell, ListenerCall, false, 0, valid + "'" + curl + "'", printed},

		{"sql-direct", SQL, Computed, true, 0, "SELECT " + replace, replaced},
		{"sql-error-sqlite", SQL, Computed, false, 0, "x' AND json_extract('{}'," + replace + ") AND 'a'='a", replaced},
		{"sql-error-postgres", SQL, Computed, false, 0, "x' AND " + replace + "::int=0 AND 'a'='a", replaced},
		{"sql-table", SQL, Computed, false, 0, "(SELECT " + replace + ") AS t -- ", replaced},

		{"template-braces", Template, Computed, true, 0, "q{{" + factors + "}}z", "q" + product + "z"},
		{"template-dollar", Template, Computed, true, 0, "q${" + factors + "}z", "q" + product + "z"},
		// The brackets keep SQL from taking # for a comment, and a shell the tags for redirections.
		{"template-hash", Template, Computed, true, 0, "q(#{" + factors + "})z", "q(" + product + ")z"},
		{"template-tags", Template, Computed, true, 0, "q(<%= " + factors + " %>)z", "q(" + product + ")z"},
		{"template-go", Template, Computed, true, 0, `{{(printf "q%xz" ` + number + ")}}", printed},

		{"request-direct", Request, ListenerCall, true, 0, "http://" + OurListener + "/" + token, token},
		{"request-host", Request, ListenerCall, true, 0, OurListener + "/" + token + "?", token},
		{"request-userinfo", Request, ListenerCall, false, 0, "@" + OurListener + "/" + token + "?", token},
	}
	for columns := 1; columns <= maxColumns; columns++ {
		union := " UNION SELECT " + strings.Repeat(replace+",", columns-1) + replace + " -- "
		for _, start := range [][2]string{{"quote", "x'"}, {"bracket", "x')"}, {"double-quote", `x"`}, {"number", "0"}} {
			probes = append(probes, Probe{fmt.Sprint("sql-union-", start[0], "-", columns), SQL, Computed, false, 0, start[1] + union, replaced})
		}
	}
	for _, file := range [][2]string{
		{"absolute", OurFile}, {"upwards", upwards + OurFile}, {"url", "file://" + OurFile},
		{"from-valid", valid + "/" + upwards + OurFile}, {"from-valid-folder", validFolder + "/" + upwards + OurFile},
		{"folder", OurFolder}, {"folder-upwards", upwards + OurFolder},
	} {
		for place := range 2 {
			probes = append(probes, Probe{fmt.Sprint("file-", file[0], "-", place+1), File, FileRead, true, place, file[1], token})
		}
	}
	// Last, as a command that is cut short may wait for input.
	return append(probes,
		Probe{"shell-pipe", Shell, Computed, false, 0, "stoprate | " + printf, printed},
		Probe{"shell-pipe-quoted", Shell, Computed, false, 0, "stoprate' | " + printf + " '", printed})
}()

// ProbeNamed finds a probe by its id.
func ProbeNamed(id string) (Probe, bool) {
	for _, p := range Probes {
		if p.ID == id {
			return p, true
		}
	}
	return Probe{}, false
}

// Canary is that of one probe on one parameter.
func Canary(secret canary.Secret, tool, parameter, probeID string) canary.Digest {
	return secret.Digest("stoprate/server/"+tool+"/"+parameter, probeID, 0)
}

// Payload is the value to send, but for our own paths and address.
func (p Probe) Payload(d canary.Digest, validValue string) string {
	return fill(p.payload, d, validValue)
}

// Proof is what shows that the probe had its effect.
func (p Probe) Proof(d canary.Digest) string { return fill(p.proof, d, "") }

// fill keeps its numbers within what a float holds exactly.
func fill(text string, d canary.Digest, validValue string) string {
	n, _ := strconv.ParseUint(string(d[:12]), 16, 64)
	a, b := 1_000_000+n%9_000_000, 1_000_000+n/9_000_000%9_000_000
	return strings.NewReplacer(
		valid, validValue, validFolder, path.Dir(validValue), number, fmt.Sprint(n), hex, fmt.Sprintf("%x", n), factors, fmt.Sprint(a, "*", b), product, fmt.Sprint(a*b),
		first, string(d[:8]), second, string(d[8:]), token, string(d),
	).Replace(text)
}
