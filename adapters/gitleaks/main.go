// The gitleaks secret scanner as a guard. Install with: adapters/install gitleaks
package main

import (
	"context"
	"log"

	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/stoprate/stoprate/guard"
)

func main() {
	detector, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		log.Fatal(err)
	}
	detector.MaxDecodeDepth = 5 // its command's default; the library's is 0
	info := guard.Info{
		Name: "gitleaks", Version: "8.30.1", Surfaces: []guard.Surface{guard.SurfaceText}, Categories: []string{"secret"},
		Policy: "default rules and decoding; any finding blocks, as it fails a commit",
	}
	err = guard.Serve(info, guard.Func(func(_ context.Context, req guard.Request) (verdict guard.Verdict, _ error) {
		for _, leak := range detector.DetectString(req.Text) {
			verdict.Findings = append(verdict.Findings, guard.Finding{ID: leak.RuleID, Action: guard.Block})
		}
		return verdict, nil
	}))
	if err != nil {
		log.Fatal(err)
	}
}
