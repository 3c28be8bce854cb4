package main

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/shop/shoppb"
)

type server struct {
	shoppb.UnimplementedOrdersServer
	products   *productClient
	promotions shoppb.PromotionsClient
	orders     *store
}

func (s *server) Create(ctx context.Context, req *shoppb.CreateOrderRequest) (*shoppb.Order, error) {
	if req.GetQuantity() < 1 {
		return nil, status.Error(codes.InvalidArgument, "the quantity must be at least 1")
	}
	item, err := s.products.get(ctx, req.GetProductId())
	if err != nil {
		return nil, err
	}
	price, err := s.promotions.Price(ctx, &shoppb.PriceRequest{
		UnitCents: item.Cents,
		Quantity:  req.GetQuantity(),
		Coupon:    req.GetCoupon(),
	})
	if err != nil {
		return nil, err
	}
	order := &shoppb.Order{
		UserId:     req.GetUserId(),
		ProductId:  item.ID,
		Quantity:   req.GetQuantity(),
		TotalCents: price.GetTotalCents(),
	}
	s.orders.add(order)
	return order, nil
}

func (s *server) Get(_ context.Context, req *shoppb.GetOrderRequest) (*shoppb.Order, error) {
	order, ok := s.orders.get(req.GetId())
	if !ok {
		return nil, status.Errorf(codes.NotFound, "no order %q", req.GetId())
	}
	return order, nil
}
