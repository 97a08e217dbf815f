"""When a call may be sent: queues, rate and concurrency limits, and the circuit breaker."""
