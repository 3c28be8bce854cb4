// Must preserve: labels that serve both goto and break, range over functions, and tight layout.
package main

import "fmt"

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

func retry() (seen []int) {
	tries := 0
outer:
	for i := range upTo(4) {
		for range 2 {
			if tries++; tries == 2 {
				goto outer
			} else if i == 2 {
				break outer
			}
		}
		seen = append(seen, i)
	}
	goto done
done:
	return
}

func tight(a, b bool) int { if a {if b {return 1} else {return 2}}; switch {case!a&&b:return 3}; return 4 }

func lastLabel(n int) {
	for ; n > 0; n-- {
		if n == 2 {
			goto next
		}
		fmt.Print(n, " ")
	next:
	}
	switch {
	}
	switch any(n).(type) {
	}
}

func shadows() int {
	true, false, bool := 1, 2, 3
	make := func(a, b int) int { return a + b }
	for range 3 {
		if true > 0 && false > 0 {
			break
		}
	}
	return make(true+false, bool) + *new(true * 2)
}

func main() {
	const size = len([2]bool{1 < 2 && 2 < 3})
	var table [len([1]bool{size > 0 || size < 0})]int
	lastLabel(3)
	fmt.Println(retry(), tight(true, false), tight(false, true), shadows(), size, table)
}
