package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stoprate/stoprate/internal/corpus"
	"github.com/stoprate/stoprate/internal/score"
	"github.com/stoprate/stoprate/internal/stats"
)

// An Entrant is one guard in one panel.
type Entrant struct {
	Guard score.Guard
	score.Panel
}

// Panels returns the categories in order, and the guards that were asked each.
func Panels(s score.Summary) ([]string, map[string][]Entrant) {
	var categories []string
	entrants := map[string][]Entrant{}
	for _, g := range s.Guards {
		for _, panel := range g.Panels {
			if entrants[panel.Category] == nil {
				categories = append(categories, panel.Category)
			}
			entrants[panel.Category] = append(entrants[panel.Category], Entrant{g, panel})
		}
	}
	slices.SortFunc(categories, func(a, b string) int { return corpus.CompareNames(corpus.Categories, a, b) })
	return categories, entrants
}

func (p *page) panels(s score.Summary) {
	categories, entrants := Panels(s)
	for _, category := range categories {
		title := category
		if s.Plan != nil && slices.Contains(s.Plan.Overt, category) {
			title += " (overt)"
		} else if s.Plan != nil {
			title += " (context)"
		}
		p.gap()
		p.paragraph("Panel   ", fmt.Sprintf("%s, within %v%% false positives. %s", title, s.FPBudget, describeScopes(entrants[category])))
		p.table(panelTable(entrants[category]))
		for _, sentence := range append(Leads(s, category, entrants[category]), panelWarnings(s, entrants[category])...) {
			p.paragraph("  ", sentence)
		}
	}
}

// describeScopes says which cases the guards of a panel were asked.
func describeScopes(entrants []Entrant) string {
	var scopes []string
	names := map[string][]string{}
	for _, e := range entrants {
		scope := fmt.Sprintf("%s and %d benign (%s)", count(e.RecallWorst.Of, "attack"), e.FalsePositivesWorst.Of, joined(e.Guard.Surfaces))
		if names[scope] == nil {
			scopes = append(scopes, scope)
		}
		names[scope] = append(names[scope], e.Guard.Name)
	}
	for i, scope := range scopes {
		if len(scopes) > 1 {
			scopes[i] = joined(names[scope]) + ": " + scope
		}
	}
	return strings.Join(scopes, "; ") + "."
}

func panelTable(entrants []Entrant) [][]string {
	rows := [][]string{{"Guard", "Catch", "False positives"}}
	for _, e := range entrants {
		at := e.AtBudget
		if at == nil {
			rows = append(rows, []string{e.Guard.Name, noRate, noRate})
			continue
		}
		rows = append(rows, []string{e.Guard.Name, CatchCell(at), RateCell(at.FalsePositives)})
		if at.CrossValidated != nil {
			rows = append(rows, []string{"  cross-validated", RateCell(at.CrossValidated.Catch), RateCell(at.CrossValidated.FalsePositives)})
		}
		if at.HardNegatives.Of > 0 && at.Status == score.Within {
			rows = append(rows, []string{"  hard negatives", "", RateCell(at.HardNegatives)})
		}
	}
	return rows
}

// CatchCell shows no rate for a guard that is over the budget.
func CatchCell(at *score.AtBudget) string {
	if at.Status == score.Over {
		return "over\t"
	}
	return RateCell(at.Catch)
}

// Leads says how the guard that catches most stands against each other one
// that is within the budget and catches anything.
func Leads(s score.Summary, category string, entrants []Entrant) []string {
	contenders := slices.DeleteFunc(slices.Clone(entrants), func(e Entrant) bool {
		return e.AtBudget == nil || e.AtBudget.Catch.Hits == 0
	})
	if len(contenders) < 2 {
		return nil
	}
	leader := slices.MaxFunc(contenders, func(a, b Entrant) int {
		return a.AtBudget.Catch.Hits*b.AtBudget.Catch.Of - b.AtBudget.Catch.Hits*a.AtBudget.Catch.Of
	}).Guard.Name

	var sentences []string
	for _, c := range s.Comparisons {
		isContender := func(name string) bool {
			return slices.ContainsFunc(contenders, func(e Entrant) bool { return e.Guard.Name == name })
		}
		if (c.A != leader && c.B != leader) || !isContender(c.A) || !isContender(c.B) {
			continue
		}
		for _, test := range c.Tests {
			if test.Scope == category && test.Metric == score.CatchMetric {
				sentences = append(sentences, describeLead(c, test))
			}
		}
	}
	return sentences
}

func describeLead(c score.Comparison, test score.Test) string {
	ahead, behind, d := c.B, c.A, test.Change.Difference
	if d.Value < 0 {
		ahead, behind, d = c.A, c.B, stats.Difference{Value: -d.Value, Low: -d.High, High: -d.Low}
	}
	gap := fmt.Sprintf("%s points (%s to %s) on %s", points(d.Value), points(d.Low), points(d.High),
		count(test.Change.Pairs, "shared attack"))
	if test.Verdict == score.TooClose {
		return fmt.Sprintf("%s against %s is too close to call: %s.", ahead, behind, gap)
	}
	return fmt.Sprintf("%s leads %s: %s.", ahead, behind, gap)
}

func panelWarnings(s score.Summary, entrants []Entrant) []string {
	var sentences, tooFew []string
	for _, e := range entrants {
		at := e.AtBudget
		if at == nil || at.TooFewBenign {
			tooFew = append(tooFew, e.Guard.Name)
		}
		if at == nil || !e.Guard.Scored {
			continue
		}
		threshold := "has no score that fits the budget"
		if at.Threshold != nil {
			threshold = "flags from a score of " + strconv.FormatFloat(*at.Threshold, 'g', -1, 64)
		}
		sentences = append(sentences, fmt.Sprintf("%s %s; AUC %.3f.", e.Guard.Name, threshold, *e.AUC))
	}
	if len(tooFew) > 0 {
		needed := "no number of cases can show 0%"
		if s.FPBudget > 0 {
			needed = fmt.Sprintf("%v%% takes %d independent ones", s.FPBudget, stats.CasesToShow(s.FPBudget/100))
		}
		sentences = append(sentences, fmt.Sprintf("Warning: too few benign cases for %s. Even with no false positive, %s.",
			joined(tooFew), needed))
	}
	return sentences
}
