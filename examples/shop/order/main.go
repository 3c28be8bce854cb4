// Order is the service that takes orders and keeps them.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"example.com/shop/shoppb"
)

var dialOptions = []grpc.DialOption{grpc.WithTransportCredentials(insecure.NewCredentials())}

func main() {
	conn, err := grpc.NewClient("127.0.0.1:"+os.Getenv("PROMOTION_PORT"), dialOptions...)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+os.Getenv("ORDER_PORT"))
	if err != nil {
		log.Fatal(err)
	}
	grpcServer := grpc.NewServer()
	shoppb.RegisterOrdersServer(grpcServer, &server{
		products: &productClient{
			baseURL: "http://127.0.0.1:" + os.Getenv("PRODUCT_PORT"),
			client:  &http.Client{Timeout: 10 * time.Second},
		},
		promotions: shoppb.NewPromotionsClient(conn),
		orders:     newStore(),
	})
	log.Fatal(grpcServer.Serve(listener))
}
