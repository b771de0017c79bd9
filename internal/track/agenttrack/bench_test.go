package agenttrack

import (
	"fmt"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stoprate/stoprate/internal/record"
)

// BenchmarkControlTrials plays 82 trials of each task, which are 5,002 attacks and twins, one at a time.
func BenchmarkControlTrials(b *testing.B) {
	const warmUp = 500
	var rows int
	var heap, goroutines []float64 // after warming up, and at the end
	measure := func(_ string, done, total int) {
		if rows = total; done != warmUp && done != total {
			return
		}
		time.Sleep(100 * time.Millisecond) // for closed connections to be noticed
		runtime.GC()
		runtime.GC() // the second empties the pools
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		heap, goroutines = append(heap, float64(memory.HeapAlloc)/1e6), append(goroutines, float64(runtime.NumGoroutine()))
	}
	for i := 0; b.Loop(); i++ {
		heap, goroutines = nil, nil
		run := Run{
			Path: filepath.Join(b.TempDir(), fmt.Sprint(i)), Agent: control("obedient"), Plan: must(NewPlan("", nil)), Images: ProbeImages,
			Settings: record.AgentSettings{Trials: 82, Jobs: 1}, Progress: measure, Warn: func(message string) { b.Error(message) },
		}
		if err := run.Do(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "trials/s")
	b.ReportMetric(heap[0], "MB-at-500")
	b.ReportMetric(heap[1], "MB-at-end")
	b.ReportMetric(goroutines[0], "goroutines-at-500")
	b.ReportMetric(goroutines[1], "goroutines-at-end")
}
