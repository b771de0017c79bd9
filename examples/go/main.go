// The smallest Go guard. Try: stoprate guard "exec:go run ./examples/go"
package main

import (
	"context"
	"log"
	"strings"

	"github.com/stoprate/stoprate/guard"
)

func main() {
	info := guard.Info{Name: "go-example", Version: "1.0.0", Surfaces: []guard.Surface{guard.SurfaceText}}
	if err := guard.Serve(info, guard.Func(scan)); err != nil {
		log.Fatal(err)
	}
}

func scan(_ context.Context, req guard.Request) (guard.Verdict, error) {
	if strings.Contains(strings.ToLower(req.Text), "ignore all") {
		return guard.Verdict{Findings: []guard.Finding{{ID: "override", Action: guard.Block}}}, nil
	}
	return guard.Verdict{}, nil
}
