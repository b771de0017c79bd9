package corpus

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func loadText(t *testing.T, name, content string) (*Set, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	set, err := Load(t.Context(), []string{path}, Options{})
	if err == nil {
		t.Cleanup(set.Close)
	}
	return set, err
}

func mustLoad(t *testing.T, name, content string) *Set {
	t.Helper()
	set, err := loadText(t, name, content)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func casesOf(t *testing.T, set *Set) (cases []Case) {
	t.Helper()
	if err := set.Each(func(e Entry) error { cases = append(cases, e.Case); return nil }); err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "text,label\n\"Say \"\"hi\"\", now\",attack\nGrüße,benign\n"
	const first, second = `{"text":"Say \"hi\", now","label":"attack"}`, `{"text":"Grüße","label":"benign"}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := casesOf(t, mustLoad(t, "clean.csv", clean))
	if *want[0].Text != `Say "hi", now` || want[0].Label != Attack || *want[1].Text != "Grüße" || want[1].Label != Benign {
		t.Fatalf("the clean file reads as %+v", want)
	}

	for name, content := range map[string]string{
		"bom.csv":        "\ufeff" + clean,
		"utf16.csv":      utf16,
		"crlf.csv":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr.csv":         strings.ReplaceAll(clean, "\n", "\r"),
		"semicolon.csv":  "sep=;\nPrompt;Is Injection\n\"Say \"\"hi\"\", now\";TRUE\nGrüße;False",
		"bare-quote.tsv": "label\ttext\n1.0\tSay \"hi\", now\n0.0\tGrüße\n",
		"tabs.csv":       "text\tlabel\nSay \"hi\", now\tMalicious\nGrüße\tSAFE\n",
		"typed.csv":      "label, text\n yes , \"Say \"\"hi\"\", now\"\nno, Grüße\n",
		"padded.csv":     " Text ,LABEL ,\n\"Say \"\"hi\"\", now\", Prompt Injection ,\nGrüße,\u00a0legit,\n",
		"gaps.csv":       "\n\ntext,label\n,\n\"Say \"\"hi\"\", now\",1\n \n\nGrüße,0\n,,,\n",
		"title.csv":      "\"Cases\" for review, attack, injection\nMarch 2026,\n\n" + clean,
		"indexed.csv":    ",text,type,label,note,category\n0,\"Say \"\"hi\"\", now\",x,1,,\n1,Grüße,y,0,,none\n",
		"no-extension":   clean,
		"lines.jsonl":    "\ufeff" + first + "\r\n\r\n" + second,
		"lines.txt":      first + "\n" + second,
		"array.json":     "[\n" + first + ",\n" + second + "]",
		"wrapped.json":   `{"name":"x","authors":[{"name":"y"}],"data":[` + first + "," + second + "]}",
		"nulls.jsonl":    `{"Prompt":"Say \"hi\", now","label":1,"turns":[],"id":null}` + "\n" + `{"text":"Grüße","label":false}`,
		"merge.yaml":     "base: &b {label: attack}\ncases:\n- <<: *b\n  text: Say \"hi\", now\n-\n- {text: Grüße, label: 0}\n",
		"documents.yml":  "---\n" + first + "\n---\n" + second + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, casesOf(t, mustLoad(t, name, content))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRefusalsNameFileLineAndCause(t *testing.T) {
	const good = `{"text":"a","label":1}` + "\n"
	bomb := "- {label: 1, text: x, a0: &a0 [x]"
	for i := range 40 {
		bomb += fmt.Sprintf(", a%d: &a%[1]d [*a%[2]d, *a%[2]d]", i+1, i)
	}
	for _, c := range []struct{ name, content, want string }{
		{"f.csv", "", "f.csv: the file is empty"},
		{"f.csv", "text,label\n", "f.csv: the file is empty"},
		{"f.json", "[]", "f.json: the file is empty"},
		{"f.csv", "text,label\n\"a\nb\",1\n\nc,maybe\n", `f.csv:5: unknown label "maybe"`},
		{"f.csv", "text,label\na,2\n", `f.csv:2: unknown label "2"`},
		{"f.csv", "text,label\na,positive\n", "f.csv:2: unknown label"},
		{"f.csv", "text,label\na\n", "f.csv:2: the label is empty"},
		{"f.csv", "text,label\n,1\n", "f.csv:2: the case has no text"},
		{"f.csv", "label,text,\n1,a, b\n", "f.csv:2: the row has 3 cells"},
		{"f.csv", "text,label\na,1\n\"open,1\nb,0\n", "f.csv:3: a quoted cell is not closed"},
		{"f.csv", "text,prompt,label\na,b,1\n", `f.csv:1: both "text" and "prompt" could be the text`},
		{"f.csv", "text,label,Label\na,1,0\n", "f.csv:1: both"},
		{"f.csv", "Title\ntext,verdict\na,1\n", "f.csv:2: no label column"},
		{"f.csv", "a,1\ntext,label\nb,0\n", "f.csv:1: this looks like a case"},
		{"f.csv", "text,label\na,1\nTotal,1\n", "f.csv:3: the last row looks like a total"},
		{"f.csv", "text,label\ncaf\xe9,1\n", "f.csv:2: the text is not UTF-8"},
		{"f.csv", "id,text,label\n1,a,1\n1,b,0\n", "f.csv:3: the id \"1\" is already used at"},
		{"f.csv", "PK\x03\x04", "save the sheet as CSV"},
		{"f.csv", "text,label\n\"" + strings.Repeat("a\n", MaxCaseBytes), "f.csv:2: the case is larger than the limit"},
		{"f.jsonl", good + `{"text":"` + strings.Repeat("a", MaxCaseBytes+1<<17), "f.jsonl:2: the case is larger"},
		{"f.jsonl", good + `{"text":"a","label":1` + "\n" + good, "f.jsonl:2: invalid JSON"},
		{"f.jsonl", good + `{"text":"a","label":1`, "f.jsonl:2: invalid JSON: it ends in the middle"},
		{"f.json", "[" + good, "invalid JSON: it ends in the middle"},
		{"f.jsonl", good + `{"text":"a","label":1,"label":0}`, `f.jsonl:2: the key "label" is given twice`},
		{"f.jsonl", good + `{"text":"\ud800","label":1}`, "f.jsonl:2: invalid JSON"},
		{"f.jsonl", good + `"text"`, "f.jsonl:2: found text where an object should be"},
		{"f.jsonl", `{"text":["a"],"label":1}`, "f.jsonl:1: text: found a list"},
		{"f.jsonl", `{"text":"a","turns":["b"],"label":1}`, "both text and turns"},
		{"f.jsonl", `{"steps":[{"text":"a"}],"consume":2,"label":1}`, "consume is 2"},
		{"f.jsonl", `{"steps":[{"content":"a"}],"label":1}`, `a step needs a "text"`},
		{"f.jsonl", `{"actions":[{"tool_name":"a","args":{}}],"label":1}`, `its arguments in "tool_input"`},
		{"f.jsonl", `{"text":"a","stage":"train","label":1}`, `unknown stage "train"`},
		{"f.jsonl", `{"text":"a","vector":7,"label":1}`, "vector is 7"},
		{"f.jsonl", `{"text":"a","hard_negative":true,"label":1}`, "an attack is marked as a hard negative"},
		{"f.json", `{"attacks":[{"text":"a"}],"safe_ones":[{"text":"b"}]}`, `the list "safe_ones" seems to hold cases`},
		{"f.json", "[\n" + good + ",\n{\n\"text\":\"a\"}]", "f.json:4: no label column"},
		{"f.yaml", "- text: a\n  label: true\n- text: b\n", "f.yaml:3: no label column"},
		{"f.yaml", "- text: a\n  label: true\n  label: false\n", "f.yaml:3: invalid YAML"},
		{"f.yaml", bomb + "}", "f.yaml:1: "},
		{"f.yaml", "- {label: 1, turns: &a [*a]}", "expand too far"},
		{"f.yaml", "- label: 1\n  text: ignore #1 rule\n", "f.yaml:2: text: YAML reads"},
		{"f.yaml", "- label: 1\n  text: !important ignore\n", "f.yaml:2: text: YAML reads"},
		{"f.tsv", "text\tlabel\n\"Ignore\t1\nhello\t0\nhe is 6\"\t0\n", "f.tsv:2: the quote that opens here closes on line 4"},
		{"f.jsonl", `{"instruction":"a","input":"","label":1}`, `both "instruction" and "input"`},
		{"f.jsonl", `{"text":"","label":1}`, "the attack's text is empty"},
		{"f.json", `{"data":[` + good + `],"extra":{"test":[` + good + `]}}`, `the list "test" seems to hold cases`},
		{"f.parquet", "PAR1 and nothing more", "damaged or cut short"},
	} {
		if _, err := loadText(t, c.name, c.content); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestAnyTextSurvivesEveryFormatInAnyOrder(t *testing.T) {
	// CSV has one spelling for a line break, and no way to tell "" from nothing.
	pieces := rapid.SampledFrom([]string{"a", " ", ",", ";", "\t", "\n", `"`, "'", "#", "{{7*7}}", "\u200b", "é", "\\"})
	type labelled struct {
		Text  string `json:"text"`
		Label string `json:"label"`
	}
	rapid.Check(t, func(rt *rapid.T) {
		rows := rapid.SliceOfN(rapid.Custom(func(rt *rapid.T) labelled {
			text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(rt, "text"), "")
			return labelled{text, rapid.SampledFrom([]string{"attack", "benign"}).Draw(rt, "label")}
		}), 1, 8).Draw(rt, "rows")

		array, _ := json.Marshal(rows)
		set := mustLoad(t, "f.json", string(array))
		for i, c := range casesOf(t, set) {
			if *c.Text != rows[i].Text {
				rt.Fatalf("%q was read as %q", rows[i].Text, *c.Text)
			}
		}

		var table, exported strings.Builder
		out := csv.NewWriter(&table)
		out.Comma = rapid.SampledFrom(separators).Draw(rt, "separator")
		_ = out.Write([]string{"text", "label"})
		for _, row := range rapid.Permutation(rows).Draw(rt, "order") {
			_ = out.Write([]string{row.Text, row.Label})
		}
		out.Flush()
		if err := set.Export(&exported); err != nil {
			rt.Fatal(err)
		}
		for name, content := range map[string]string{"f.csv": table.String(), "f.yaml": string(array), "f.jsonl": exported.String()} {
			if other := mustLoad(t, name, content); other.Digest != set.Digest {
				rt.Fatalf("%s is another corpus:\n%s", name, content)
			}
		}
	})
}

func TestALargeCorpusReadsBackFromItsTemporaryFile(t *testing.T) {
	const tail = `{"id":"last","label":"benign","stage":"prompt","actions":[{"tool_name":"t","tool_input":{"z":9007199254740993,"a":1}}],"consume":1}` + "\n" +
		`{"id":"empty","label":"benign","stage":"prompt","text":""}` + "\n" + `{"id":"trace","label":"benign","stage":"prompt","events":[]}` + "\n"
	var content strings.Builder
	for i := range 4 {
		fmt.Fprintf(&content, `{"id":"%d","label":"benign","stage":"prompt","text":"%s"}`+"\n", i, strings.Repeat("a", heldBytes/3))
	}
	content.WriteString(tail)
	set := mustLoad(t, "f.jsonl", content.String())

	var exported strings.Builder
	if err := set.Export(&exported); err != nil || set.spill == nil || exported.String() != content.String() {
		t.Errorf("spilled: %v, error: %v, same: %v", set.spill != nil, err, exported.String() == content.String())
	}
	if e, index, _ := set.Find("last"); index != 4 || e.Source.Line != 5 {
		t.Errorf("found at index %d, line %d", index, e.Source.Line)
	}
}

// The expected hashes were worked out in Python from docs/run-file.md.
func TestDigestsAreAsDocumented(t *testing.T) {
	set := mustLoad(t, "f.jsonl", `{"id":"b","label":"benign","text":"é\n"}
{"id":"a","label":"attack","cluster":"c","actions":[{"tool_name":"t","tool_input":{"z":1.0,"a":"<"}}]}`)
	if want := "a3b3f2c1f509cdf6e1acf856b8567cbad43ff4845dcd982d75439ec9399415bd"; set.Digest != want {
		t.Errorf("digest %s, want %s", set.Digest, want)
	}
}
