// Calls the API that has no test, so that a trace holds every call between services.
// It is a program of its own, so that no test reaches that API in the static graph.
await fetch(`${process.argv[2]}/api/orders/1`);
