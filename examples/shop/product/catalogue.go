package main

import "strings"

type product struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Cents int64  `json:"cents"`
}

var catalogue = []product{
	{ID: "7", Name: "Teapot", Cents: 1200},
	{ID: "8", Name: "Green tea", Cents: 450},
	{ID: "9", Name: "Mug", Cents: 800},
}

func find(id string) (product, bool) {
	for _, item := range catalogue {
		if item.ID == id {
			return item, true
		}
	}
	return product{}, false
}

func search(text string) []product {
	// Not nil, which JSON would show as null.
	matches := []product{}
	for _, item := range catalogue {
		if strings.Contains(strings.ToLower(item.Name), strings.ToLower(text)) {
			matches = append(matches, item)
		}
	}
	return matches
}
