CREATE OR REFRESH MATERIALIZED VIEW daily_revenue AS
SELECT to_date(ordered_at) AS day, sum(amount) AS revenue FROM orders GROUP BY day;
