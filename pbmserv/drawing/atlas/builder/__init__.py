"""Makes the drawn maps from Natural Earth's public-domain 1:50m data, as their `plans` direct."""
