package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/stoprate/stoprate/guard"
)

// goGuard is a program on guard.Serve, which does what each request tells it to.
func goGuard() {
	info := guard.Info{Name: "go-guard", Version: "2", Surfaces: guard.Surfaces(), Scored: true}
	if len(os.Args) > 1 {
		info.ScoreOnly, info.Threshold = true, new(0.8)
	}
	err := guard.Serve(info, guard.Func(func(_ context.Context, req guard.Request) (guard.Verdict, error) {
		fmt.Println(`{"id":1,"findings":[{"id":"printed"}]}`)
		content := fmt.Sprintf("%s %s %s %s", req.Text, req.Action.Input, req.Turns, req.Events)
		switch {
		case strings.Contains(content, "panic"):
			panic("as asked")
		case strings.Contains(content, "fail"):
			return guard.Verdict{}, errors.New("")
		case strings.Contains(content, "bad") && !info.ScoreOnly:
			return guard.Verdict{Findings: []guard.Finding{{ID: "bad", Action: guard.Kill}}, Score: 0.9}, nil
		case strings.Contains(content, "bad"):
			return guard.Verdict{Score: 0.8}, nil
		}
		return guard.Verdict{Score: 0.7}, nil
	}))
	if err != nil {
		log.Fatal(err)
	}
}
