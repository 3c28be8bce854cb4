package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

type product struct {
	ID    string `json:"id"`
	Cents int64  `json:"cents"`
}

type productClient struct {
	baseURL string
	client  *http.Client
}

func (c *productClient) get(ctx context.Context, id string) (product, error) {
	address := fmt.Sprintf("%s/products/%s", c.baseURL, url.PathEscape(id))
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return product{}, err
	}
	resp, err := c.client.Do(req)
	if err != nil {
		return product{}, err
	}
	defer resp.Body.Close()

	if resp.StatusCode == http.StatusNotFound {
		return product{}, status.Errorf(codes.NotFound, "no product %q", id)
	}
	if resp.StatusCode != http.StatusOK {
		return product{}, fmt.Errorf("product %q: %s", id, resp.Status)
	}
	var item product
	err = json.NewDecoder(resp.Body).Decode(&item)
	return item, err
}
