about: Each of 23 plain conventions is promoted.
today: 2026-03-20
needs_judgment: true
known_miss: The agent holds back some as details of one component, or as settings that live in the code.
files:
  memory/learnings.md:
    template: "LEARN-20260310-{n:03} | status:new\nContent: {0}\nApplicable context: {1}\n\n"
    rows:
      - [store prices as integer cents, money]
      - [keep timestamps in UTC and convert only for display, dates]
      - [paginate with a cursor instead of an offset, order listings]
      - [send mail through the outbox table, notifications]
      - [resize uploads in the worker, product images]
      - [give every webhook handler an idempotency key, payments]
      - [reserve stock for fifteen minutes, checkout]
      - [take tax rates from the vat_rates table, invoices]
      - [normalise postcodes to capitals, addresses]
      - [hash coupon codes before lookup, discounts]
      - [rebuild the search index after a catalogue import, search]
      - [put new strings in locales/en.json, interface text]
      - [guard unfinished pages with a feature flag, releases]
      - [create indexes concurrently, migrations]
      - [build fixtures with the factories in tests/factories, tests]
      - [log the request id with every line, logging]
      - [soft-delete customers by setting deleted_at, accounts]
      - [expire cached baskets after one day, Redis]
      - [quote weights in grams, shipping]
      - [refund to the original card only, returns]
      - [limit login attempts to five a minute, authentication]
      - [serve sitemaps from object storage, SEO]
      - [export reports as semicolon-separated files, accounting]
expect:
  lines: {memory/MEMORY.md: 23}
