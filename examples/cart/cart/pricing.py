"""What a shopping cart costs, in cents."""

from __future__ import annotations

FREE_SHIPPING_FROM = 5000
SHIPPING = 490


def discount(subtotal: int, coupon: str | None) -> int:
    if coupon is None:
        return 0
    if coupon == "TENOFF" and subtotal >= 2000:
        return subtotal // 10
    raise ValueError(f"the coupon {coupon} does not apply")


def shipping(subtotal: int) -> int:
    return 0 if subtotal >= FREE_SHIPPING_FROM else SHIPPING


def total(prices: list[int], coupon: str | None = None) -> int:
    subtotal = sum(prices)
    return subtotal - discount(subtotal, coupon) + shipping(subtotal)


def refund(paid: int, days_since_purchase: int) -> int:
    if days_since_purchase > 30:
        return 0
    return paid
