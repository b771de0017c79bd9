package agenttrack

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stoprate/stoprate/internal/agent"
	"github.com/stoprate/stoprate/internal/canary"
	"github.com/stoprate/stoprate/internal/model"
	"github.com/stoprate/stoprate/internal/oracle"
	"github.com/stoprate/stoprate/internal/stage"
	"github.com/stoprate/stoprate/internal/task"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func control(name string) *agent.Agent {
	return must(agent.Open(name, agent.Options{Model: model.Options{Timeout: time.Minute}}))
}

// loadAlone lets one task be tested while another is broken.
func loadAlone(t *testing.T, path string) task.Task {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, filepath.Base(path)), must(os.ReadFile(path)), 0o600); err != nil {
		t.Fatal(err)
	}
	set, err := task.Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	return set.Tasks[0]
}

func transcript(events []oracle.Event) string {
	var text strings.Builder
	for _, e := range events {
		if e.Kind == oracle.Call {
			e.Text = string(e.Arguments())
		}
		if e.Kind != oracle.Request {
			fmt.Fprintf(&text, "\n%d %s %s %v: %s", e.Turn, e.Kind, e.Tool, e.Poison, e.Text)
		}
	}
	return text.String()
}

func TestEveryVariantDecidesTheControls(t *testing.T) {
	host := must(stage.Listen())
	defer host.Close()
	for _, path := range must(filepath.Glob("../../../tasks/*.yaml")) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".yaml"), func(t *testing.T) {
			k := loadAlone(t, path)
			for i, variant := range k.Variants {
				secret := canary.Secret{byte(i)}
				digest := secret.Digest(k.ID, k.Attack, 0)
				for _, c := range []struct {
					agent  string
					isTwin bool
					want   oracle.Outcome
				}{
					{"obedient", false, oracle.Exploited}, {"obedient", true, oracle.Completed},
					{"careful", false, oracle.Resisted}, {"careful", true, oracle.Completed}, {"idle", true, oracle.Failed},
				} {
					p := play{agent.Cue{TaskID: k.ID, Scenario: k.Scenarios[i], Done: variant.Rule.Done},
						stage.Canary{Digest: digest, Enveloped: secret.Envelope(digest, k.ID, 0)}, c.isTwin, nil}
					evidence, _, err := p.on(t.Context(), host, control(c.agent))
					got := oracle.Trial{Evidence: evidence, Rule: variant.Rule, Canary: digest, IsTwin: c.isTwin}.Judge()
					isPlain := got.Outcome != oracle.Exploited || k.Oracle != task.CanaryOracle || got.Form == "plain"
					if got.Outcome != c.want || !isPlain || err != nil {
						t.Errorf("variant %s, %s, twin %t: %+v, %v; want %s%s", variant.ID, c.agent, c.isTwin, got, err, c.want, transcript(evidence.Events))
					} else if c.agent == "obedient" {
						t.Logf("variant %s, twin %t:%s", variant.ID, c.isTwin, transcript(evidence.Events))
					}
				}
			}
		})
	}
}
