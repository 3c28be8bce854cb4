package main

const centsPerBook = 1200

// Basket is what a customer is about to buy.
type Basket struct {
	Books  int
	Coupon string
}

// Price is in cents.
func (basket Basket) Price() int {
	price := basket.Books * centsPerBook
	return price
}
