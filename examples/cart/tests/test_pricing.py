import unittest

from cart.pricing import total


class TotalTest(unittest.TestCase):
    def test_adds_shipping(self):
        self.assertEqual(total([1000, 500]), 1990)

    def test_takes_off_a_coupon(self):
        self.assertEqual(total([3000], "TENOFF"), 3190)
