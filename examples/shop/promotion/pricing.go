package main

// A rule says how many cents a coupon takes off.
type rule interface {
	discount(subtotal int64) int64
}

type percentOff struct{ percent int64 }

func (r percentOff) discount(subtotal int64) int64 {
	return subtotal * r.percent / 100
}

type amountOff struct{ cents int64 }

func (r amountOff) discount(subtotal int64) int64 {
	return min(r.cents, subtotal)
}

// total is what the customer pays, in cents. The coupon may be nil.
func total(unitCents int64, quantity int32, coupon rule) int64 {
	subtotal := unitCents * int64(quantity)
	if coupon == nil {
		return subtotal
	}
	return subtotal - coupon.discount(subtotal)
}
