"""The default limits on asking a model. The command's help shows them, so nothing heavy is imported here."""

MAX_REQUESTS = 300  # a chart takes three when all goes well
CONCURRENCY = 4
TIMEOUT = 300.0  # seconds that a server may stay silent
MAX_TOKENS = 16_000  # of one reply
RETRIES = 2  # of a request that met a rate limit, a timeout or an outage
