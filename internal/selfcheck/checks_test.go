package selfcheck

import (
	"testing"
	"time"
)

func TestSlowingIsToldFromNoise(t *testing.T) {
	for _, c := range []struct {
		micros []time.Duration
		passes bool
	}{
		{[]time.Duration{1300, 3400, 4700, 7600}, false},
		{[]time.Duration{9000, 1000, 1100, 1000, 8000, 1200}, true}, // a cold start and a busy moment
		{[]time.Duration{10, 20, 40}, true},                         // too quick to matter
	} {
		for i := range c.micros {
			c.micros[i] *= time.Microsecond
		}
		if check := speed(c.micros); check.Passed != c.passes {
			t.Errorf("%v: %+v", c.micros, check)
		}
	}
}
