// Promotion is the service that knows the coupons, and what a purchase costs with one.
package main

import (
	"log"
	"net"
	"os"

	"google.golang.org/grpc"

	"example.com/shop/shoppb"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:"+os.Getenv("PROMOTION_PORT"))
	if err != nil {
		log.Fatal(err)
	}
	grpcServer := grpc.NewServer()
	shoppb.RegisterPromotionsServer(grpcServer, &server{})
	log.Fatal(grpcServer.Serve(listener))
}
