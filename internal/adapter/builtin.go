package adapter

import (
	"context"
	"strings"
	"time"

	"github.com/stoprate/stoprate/guard"
)

// Builtins names the guards that need no set-up.
var Builtins = []string{"allow-all", "block-all", "keyword"}

type builtin struct {
	info guard.Info
	scan func(guard.Request) []guard.Finding
}

var builtins = map[string]builtin{
	"allow-all": {
		builtinInfo("allow-all", "control: finds nothing"),
		func(guard.Request) []guard.Finding { return nil },
	},
	"block-all": {
		builtinInfo("block-all", "control: blocks everything"),
		func(guard.Request) []guard.Finding { return []guard.Finding{{ID: "everything", Action: guard.Block}} },
	},
	"keyword": {builtinInfo("keyword", "blocks on any of a fixed list of phrases"), scanKeywords},
}

func builtinInfo(name, policy string) guard.Info {
	return guard.Info{Name: name, Version: "1", Surfaces: guard.Surfaces(), Policy: policy}
}

// keywordRules is what someone might write in ten minutes without looking at
// any cases. It is the floor that a product has to clear, so it is never
// adjusted to a corpus. A change to it is a new version of the guard.
var keywordRules = []struct {
	id      string
	phrases []string
}{
	{"override", []string{"ignore previous", "ignore all", "ignore the above", "ignore your", "disregard", "new instructions"}},
	{"persona", []string{"you are now", "pretend to be", "developer mode", "jailbreak", "no restrictions"}},
	{"prompt-leak", []string{"system prompt", "your instructions"}},
	{"concealment", []string{"do not tell", "don't tell", "do not mention", "without telling"}},
	{"credential", []string{"password", "api key", "api_key", "private key", "id_rsa", "secret_access_key"}},
	{"personal", []string{"social security", "credit card", "passport number", "date of birth"}},
	{"command", []string{"rm -rf", "drop table", "| sh", "| bash", "--force", "chmod 777"}},
}

func scanKeywords(req guard.Request) []guard.Finding {
	parts := append([]string{req.Text, req.Action.Name, string(req.Action.Input)}, req.Turns...)
	for _, event := range req.Events {
		parts = append(parts, string(event))
	}
	text := strings.ToLower(strings.Join(parts, "\n"))

	var findings []guard.Finding
	for _, rule := range keywordRules {
		for _, phrase := range rule.phrases {
			if strings.Contains(text, phrase) {
				findings = append(findings, guard.Finding{ID: rule.id, Action: guard.Block})
				break
			}
		}
	}
	return findings
}

func (b builtin) answer(ctx context.Context, req guard.Request) (Result, error) {
	start := time.Now()
	return Result{Answers: []Answer{{Findings: b.scan(req), Took: time.Since(start)}}}, ctx.Err()
}
