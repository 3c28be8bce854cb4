package main

import "testing"

func TestSearchIgnoresCase(t *testing.T) {
	got := search("TEA")
	if len(got) != 2 || got[0].Name != "Teapot" || got[1].Name != "Green tea" {
		t.Errorf("search = %v, want the teapot and the green tea", got)
	}
}
