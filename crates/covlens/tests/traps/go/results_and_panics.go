// Must preserve: results of every shape, and what a deferred function sees of them.
package main

import (
	"errors"
	"fmt"
	"net/url"
)

type flag bool

func pair() (int, error) { return 1, errors.New("pair") }

func passedOn() (int, error) { return pair() }

func blank() (_, second int, _ error) {
	defer func() { second *= 2 }()
	return len(fmt.Sprint(1)), len(fmt.Sprint(22)), nil
}

func hiddenResult() (err error) {
	if err := errors.New("inner"); err != nil {
		return fmt.Errorf("wrapped: %w", err)
	}
	return
}

func hiddenType(url string) (*url.URL, error) { return parse(url) }

var parse = url.Parse

func recovered(list []int) (int, string) {
	defer func() { recover() }()
	return 7, fmt.Sprint(list[3])
}

func untyped(a, b int) flag { return(a < b) && !(a == 0) }

func maker() func() int { return func() int { return len(fmt.Sprint(333)) } }

func first[T any](list ...T) T { return list[0] }

func tight(c chan int) int { for{select{case n:=<-c:if n>0{return-n/1}else{panic((nil))}}} }

func main() {
	fmt.Println(passedOn())
	fmt.Println(blank())
	fmt.Println(hiddenResult())
	fmt.Println(hiddenType("a/b"))
	fmt.Println(recovered(nil))
	fmt.Println(untyped(1, 2), maker()(), first("x"))
	c := make(chan int, 2)
	c <- 1
	c <- 0
	defer func() { fmt.Println(recover()) }()
	fmt.Println(tight(c))
	tight(c)
}
