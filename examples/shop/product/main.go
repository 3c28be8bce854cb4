// Product is the service that holds the catalogue.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"os"
)

func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /products", listProducts)
	mux.HandleFunc("GET /products/{id}", getProduct)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("PRODUCT_PORT"), mux))
}

func listProducts(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, search(r.URL.Query().Get("q")))
}

func getProduct(w http.ResponseWriter, r *http.Request) {
	found, ok := find(r.PathValue("id"))
	if !ok {
		http.NotFound(w, r)
		return
	}
	writeJSON(w, found)
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(value); err != nil {
		log.Print(err)
	}
}
