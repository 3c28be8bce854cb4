// The shop's service: it prices a basket, and serves the front end.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"net/http"
)

func main() {
	address := flag.String("listen", "127.0.0.1:7430", "the address to listen on")
	folder := flag.String("web", "dist", "the folder of the built front end")
	flag.Parse()

	http.Handle("/", http.FileServer(http.Dir(*folder)))
	http.HandleFunc("/api/quote", quote)
	log.Fatal(http.ListenAndServe(*address, nil))
}

func quote(writer http.ResponseWriter, request *http.Request) {
	var basket Basket
	if err := json.NewDecoder(request.Body).Decode(&basket); err != nil {
		http.Error(writer, "the basket is no JSON", http.StatusBadRequest)
		return
	}
	if err := json.NewEncoder(writer).Encode(basket.Price()); err != nil {
		log.Print(err)
	}
}
