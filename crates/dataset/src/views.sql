-- Each company's metrics as they were known at the end of a day: for every metric and period, the value in the
-- latest filing made by then. A doubtful reading from layout never replaces a sound one.
CREATE OR REPLACE MACRO as_of(known_on) AS TABLE
SELECT
    f.*,
    first_value(f.value) OVER oldest_first AS first_value,
    first_value(f.filed) OVER oldest_first AS first_filed,
    f.value <> first_value(f.value) OVER oldest_first AS is_restated
FROM (
    SELECT financials.*, method <> 'xbrl' AND confidence = 'low' AS is_doubtful, filings.accepted
    FROM financials LEFT JOIN filings USING (accession)
    WHERE financials.cik IS NOT NULL AND coalesce(financials.filed, DATE 'infinity') <= CAST(known_on AS DATE)
) AS f
WINDOW
    period AS (PARTITION BY f.cik, f.metric, f.period_start, f.period_end),
    oldest_first AS (period ORDER BY f.is_doubtful, f.filed, f.accepted, f.accession),
    newest_first AS (period ORDER BY f.is_doubtful, f.filed DESC, f.accepted DESC, f.accession DESC)
QUALIFY row_number() OVER newest_first = 1;

-- The latest value of every metric and period, restatements included.
CREATE OR REPLACE VIEW latest AS
SELECT * FROM as_of(DATE 'infinity');

-- One row per company and period, with a column per metric. A balance stands in each duration that ends on its date,
-- or else in a row of its own. The cover's count of shares stands at the end of the period that it reports on.
CREATE OR REPLACE MACRO metrics_as_of(known_on) AS TABLE
WITH
    reports AS (
        SELECT accession, max(period_end) AS report_end
        FROM financials
        WHERE is_current AND metric <> 'shares_outstanding'
        GROUP BY accession
    ),
    known AS (
        SELECT
            k.*,
            coalesce(CASE WHEN k.metric = 'shares_outstanding' AND k.is_current THEN report_end END, k.period_end)
                AS shown_at
        FROM as_of(known_on) AS k LEFT JOIN reports USING (accession)
    ),
    durations AS (SELECT DISTINCT cik, period_start, period_end FROM known WHERE period_start IS NOT NULL),
    placed AS (
        SELECT known.*, coalesce(known.period_start, durations.period_start) AS shown_from
        FROM known LEFT JOIN durations
            ON known.period_start IS NULL AND known.cik = durations.cik AND known.shown_at = durations.period_end
    ),
    companies AS (
        SELECT cik, arg_max(company, (filed, accession)) AS company
        FROM filings
        WHERE coalesce(filed, DATE 'infinity') <= CAST(known_on AS DATE)
        GROUP BY cik
    )
SELECT
    cik,
    any_value(company) AS company,
    shown_from AS period_start,
    shown_at AS period_end,
    first(fiscal_year ORDER BY period_start IS NULL, is_current DESC, filed DESC, metric) AS fiscal_year,
    first(fiscal_period ORDER BY period_start IS NULL, is_current DESC, filed DESC, metric) AS fiscal_period,
    first(unit ORDER BY filed DESC, metric) FILTER (unit NOT LIKE '%shares') AS currency,
    max(filed) AS last_filed,
    max(value) FILTER (metric = 'revenue') AS revenue,
    max(value) FILTER (metric = 'cost_of_revenue') AS cost_of_revenue,
    max(value) FILTER (metric = 'gross_profit') AS gross_profit,
    max(value) FILTER (metric = 'operating_income') AS operating_income,
    max(value) FILTER (metric = 'pretax_income') AS pretax_income,
    max(value) FILTER (metric = 'income_tax') AS income_tax,
    max(value) FILTER (metric = 'net_income') AS net_income,
    max(value) FILTER (metric = 'eps_basic') AS eps_basic,
    max(value) FILTER (metric = 'eps_diluted') AS eps_diluted,
    max(value) FILTER (metric = 'cash') AS cash,
    max(value) FILTER (metric = 'current_assets') AS current_assets,
    max(value) FILTER (metric = 'total_assets') AS total_assets,
    max(value) FILTER (metric = 'current_liabilities') AS current_liabilities,
    max(value) FILTER (metric = 'total_liabilities') AS total_liabilities,
    max(value) FILTER (metric = 'equity') AS equity,
    max(value) FILTER (metric = 'operating_cash_flow') AS operating_cash_flow,
    max(value) FILTER (metric = 'investing_cash_flow') AS investing_cash_flow,
    max(value) FILTER (metric = 'financing_cash_flow') AS financing_cash_flow,
    max(value) FILTER (metric = 'capital_expenditure') AS capital_expenditure,
    arg_max(value, placed.period_end) FILTER (metric = 'shares_outstanding') AS shares_outstanding
FROM placed LEFT JOIN companies USING (cik)
GROUP BY cik, shown_from, shown_at;

CREATE OR REPLACE VIEW metrics AS
SELECT * FROM metrics_as_of(DATE 'infinity');

-- Discrete quarters. One that was never reported is the difference of two figures for the year to date, and is null
-- when the shorter is missing. Amounts per share don't subtract, so they are never derived.
CREATE OR REPLACE MACRO quarters_as_of(known_on) AS TABLE
WITH
    reported AS (
        SELECT * FROM as_of(known_on) WHERE period_start IS NOT NULL AND fiscal_period IN ('Q1', 'Q2', 'Q3', 'Q4')
    ),
    flows AS (
        SELECT *, method <> 'xbrl' AND confidence = 'low' AS is_doubtful
        FROM financials
        WHERE cik IS NOT NULL AND period_start IS NOT NULL AND metric NOT IN ('eps_basic', 'eps_diluted')
            AND coalesce(filed, DATE 'infinity') <= CAST(known_on AS DATE)
    ),
    derived AS (
        SELECT
            longer.cik,
            longer.metric,
            shorter.period_end + 1 AS period_start,
            longer.period_end,
            longer.fiscal_year,
            CASE longer.fiscal_period WHEN 'H1' THEN 'Q2' WHEN '9M' THEN 'Q3' ELSE 'Q4' END AS fiscal_period,
            longer.value - shorter.value AS value,
            longer.unit,
            true AS is_derived,
            greatest(longer.filed, shorter.filed) AS filed,
            longer.accession,
            shorter.accession AS subtracted_accession
        FROM flows AS longer LEFT JOIN flows AS shorter
            ON longer.cik = shorter.cik AND longer.metric = shorter.metric
            AND longer.period_start = shorter.period_start AND longer.unit IS NOT DISTINCT FROM shorter.unit
            AND longer.period_end - shorter.period_end BETWEEN 77 AND 120
        WHERE longer.fiscal_period IN ('H1', '9M', 'FY')
        -- Figures filed within half a year of each other rest on the same restatements, so such a pair comes first.
        QUALIFY row_number() OVER (
            PARTITION BY longer.cik, longer.metric, longer.period_end
            ORDER BY
                shorter.value IS NULL, longer.is_doubtful OR shorter.is_doubtful,
                abs(longer.filed - shorter.filed) > 183,
                longer.filed DESC, shorter.filed DESC, longer.accession DESC, shorter.accession DESC
        ) = 1
    )
SELECT
    cik, metric, period_start, period_end, fiscal_year, fiscal_period, value, unit, false AS is_derived,
    filed, accession, CAST(NULL AS VARCHAR) AS subtracted_accession
FROM reported
UNION ALL
SELECT * FROM derived ANTI JOIN reported USING (cik, metric, period_end);

CREATE OR REPLACE VIEW quarters AS
SELECT * FROM quarters_as_of(DATE 'infinity');

-- Each fact with the passage or table that it starts in; for a fact in a heading, the first one below. A fact in an
-- instance, or hidden ahead of the text, has none.
CREATE OR REPLACE VIEW fact_sections AS
WITH
    leaves AS (SELECT * FROM sections WHERE text IS NOT NULL),
    -- Leaves by their last byte and facts by their first, so that one sort finds the leaf that follows each fact.
    marks AS (
        SELECT accession, document, byte_end - 1 AS byte, byte_start, ordinal, NULL AS fact_id FROM leaves
        UNION ALL
        SELECT accession, document, byte_start, NULL, NULL, fact_id FROM facts WHERE origin = 'inline'
    ),
    found AS (
        SELECT
            accession,
            fact_id,
            min(ordinal) OVER (PARTITION BY accession, document ORDER BY byte DESC) AS ordinal,
            min(byte_start) OVER (PARTITION BY accession, document) AS text_start
        FROM marks
        QUALIFY fact_id IS NOT NULL
    )
SELECT facts.*, leaves.node_id, leaves.part, leaves.item, leaves.path, leaves.table_id
FROM facts
LEFT JOIN found ON facts.accession = found.accession AND facts.fact_id = found.fact_id
LEFT JOIN leaves
    ON facts.accession = leaves.accession AND facts.document = leaves.document
    AND leaves.ordinal = if(facts.byte_end > found.text_start, found.ordinal, NULL);

-- The views from here on also run in Spark 4. The two differ on backslashes in strings, so these have none: chr(10) is a
-- line break and chr(92) a backslash.

-- Each Item with its pointer followed. One that points to text that the submission lacks has no row.
CREATE OR REPLACE VIEW item_texts AS
SELECT
    accession, cik, form, filed, document, part, item, topic, title, is_pointer,
    CASE WHEN is_pointer THEN incorporated_text ELSE text END AS text
FROM items
WHERE NOT is_pointer OR incorporated_text IS NOT NULL;

-- The passages that are no tables, without their Markdown: bullets, and the backslashes that escape. A printed backslash
-- is stored doubled, and waits as chr(1) while the others go.
CREATE OR REPLACE VIEW prose AS
SELECT
    accession, cik, form, filed, document, ordinal, node_id, part, item, topic, path,
    replace(replace(replace(
        substr(replace(chr(10) || text, chr(10) || '- ', chr(10)), 2),
        chr(92) || chr(92), chr(1)), chr(92), ''), chr(1), chr(92)) AS text
FROM sections
WHERE kind = 'text';

-- Passages for retrieval. Every paragraph and table is in exactly one, and none reaches beyond its heading.
CREATE OR REPLACE VIEW chunks AS
WITH
    nodes AS (
        SELECT
            accession, cik, form, filed, document, ordinal, node_id, kind, part, item, topic, page, path, table_id, text,
            byte_start, byte_end,
            CASE WHEN coalesce(lag(parent_id) OVER reading, '') = coalesce(parent_id, '')
                AND lag(text IS NOT NULL) OVER reading THEN lag(kind) OVER reading END AS leaf_before,
            CASE WHEN coalesce(lead(parent_id) OVER reading, '') = coalesce(parent_id, '')
                AND lead(text IS NOT NULL) OVER reading THEN lead(kind) OVER reading END AS leaf_after
        FROM sections
        WINDOW reading AS (PARTITION BY accession, document ORDER BY ordinal)
    ),
    -- A table's footnotes are the paragraphs after it that open with a mark: (1), (a), [1], an asterisk or a dagger.
    noted AS (
        SELECT
            *,
            CASE WHEN kind = 'text' AND leaf_before = 'table' THEN regexp_extract(
                text, '^(?:[^ ]?(?:[(][0-9a-z]{1,2}[)]|[0-9]{1,2}]|[*†‡])[^' || chr(10) || ']*' || chr(10) || '*){1,30}', 0
            ) ELSE '' END AS footnotes
        FROM nodes
        WHERE text IS NOT NULL
    ),
    -- Its lead-in is the paragraph before it, with up to three captions between them: short lines that end no sentence.
    led AS (
        SELECT
            *,
            CASE WHEN kind = 'text' AND leaf_after = 'table' THEN regexp_extract(
                chr(10) || substr(text, length(footnotes) + 1),
                chr(10) || '([^' || chr(10) || ']+(?:' || chr(10) || '+[^' || chr(10) || ']{0,99}[^:.' || chr(10) || ']){0,3})$',
                1
            ) ELSE '' END AS lead_in
        FROM noted
    ),
    -- Each piece goes to the chunk of some leaf, its anchor. Under 400 characters are too few to stand alone.
    pieces AS (
        SELECT
            *,
            ordinal + CASE
                WHEN place <> 0 THEN place
                WHEN kind <> 'text' OR length(piece) >= 400 THEN 0
                WHEN leaf_after = 'table' THEN 1
                WHEN leaf_before IS NOT NULL THEN -1
                ELSE 0
            END AS anchor
        FROM (
            SELECT
                *,
                trim(TRAILING chr(10) FROM CASE place
                    WHEN -1 THEN footnotes
                    WHEN 0 THEN substr(text, length(footnotes) + 1, length(text) - length(footnotes) - length(lead_in))
                    ELSE lead_in
                END) AS piece
            FROM led CROSS JOIN (VALUES (-1), (0), (1)) AS places (place)
        ) AS cut
        WHERE piece <> ''
    ),
    joined AS (
        SELECT
            accession, cik, form, filed, document, ordinal, node_id, part, item, topic, page, path, table_id,
            string_agg(piece, chr(10) || chr(10)) OVER chunk AS text,
            min(byte_start) OVER chunk AS byte_start,
            max(byte_end) OVER chunk AS byte_end,
            row_number() OVER (PARTITION BY accession, document, anchor ORDER BY abs(ordinal - anchor), place) AS nearness
        FROM pieces
        WINDOW chunk AS (
            PARTITION BY accession, document, anchor ORDER BY ordinal, place
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
        )
    )
SELECT
    c.accession, c.cik, c.form, c.filed, c.document, c.ordinal, c.node_id, c.part, c.item, c.topic, c.page, c.path,
    c.table_id, t.scale, c.text, c.byte_start, c.byte_end,
    -- EDGAR serves a document with no name, or with only a number for one, as part of its submission.
    CASE WHEN c.accession NOT LIKE 'unknown%' THEN
        'https://www.sec.gov/Archives/edgar/data/' || CAST(c.cik AS STRING) || '/' || CASE
            WHEN regexp_extract(d.file_name, '^0[0-9]{3}[.]', 0) = ''
                -- A name with other characters would not stay text in a URL.
                AND regexp_extract(d.file_name, '^[A-Za-z0-9_][A-Za-z0-9._-]*$', 0) <> ''
                THEN replace(c.accession, '-', '') || '/' || d.file_name
            ELSE c.accession || '.txt'
        END
    END AS url
FROM joined AS c
LEFT JOIN documents AS d ON c.accession = d.accession AND c.document = d.document
LEFT JOIN tables AS t ON c.accession = t.accession AND c.table_id = t.table_id
WHERE c.nearness = 1;
