package main

import "testing"

func TestTotal(t *testing.T) {
	tests := []struct {
		name   string
		coupon rule
		want   int64
	}{
		{"no coupon", nil, 2400},
		{"percent off", percentOff{percent: 10}, 2160},
		{"amount off", amountOff{cents: 500}, 1900},
		{"never below zero", amountOff{cents: 5000}, 0},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := total(1200, 2, test.coupon); got != test.want {
				t.Errorf("total = %d, want %d", got, test.want)
			}
		})
	}
}
