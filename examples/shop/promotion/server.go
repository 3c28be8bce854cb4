package main

import (
	"context"
	"maps"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/shop/shoppb"
)

var coupons = map[string]rule{
	"TENOFF":  percentOff{percent: 10},
	"WELCOME": amountOff{cents: 500},
}

type server struct {
	shoppb.UnimplementedPromotionsServer
}

func (s *server) Price(_ context.Context, req *shoppb.PriceRequest) (*shoppb.PriceResponse, error) {
	coupon, known := coupons[req.GetCoupon()]
	if !known && req.GetCoupon() != "" {
		return nil, status.Errorf(codes.InvalidArgument, "no coupon %q", req.GetCoupon())
	}
	cents := total(req.GetUnitCents(), req.GetQuantity(), coupon)
	return &shoppb.PriceResponse{TotalCents: cents}, nil
}

func (s *server) List(context.Context, *shoppb.ListPromotionsRequest) (*shoppb.ListPromotionsResponse, error) {
	return &shoppb.ListPromotionsResponse{Coupons: slices.Sorted(maps.Keys(coupons))}, nil
}
