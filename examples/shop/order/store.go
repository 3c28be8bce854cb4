package main

import (
	"strconv"
	"sync"

	"example.com/shop/shoppb"
)

type store struct {
	mu     sync.Mutex
	orders map[string]*shoppb.Order
}

func newStore() *store {
	return &store{orders: map[string]*shoppb.Order{}}
}

// add keeps the order, and gives it its id.
func (s *store) add(order *shoppb.Order) {
	s.mu.Lock()
	defer s.mu.Unlock()
	order.Id = strconv.Itoa(len(s.orders) + 1)
	s.orders[order.Id] = order
}

func (s *store) get(id string) (*shoppb.Order, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	order, ok := s.orders[id]
	return order, ok
}
