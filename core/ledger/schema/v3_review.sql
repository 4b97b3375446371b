-- For the first page of the inbox, riskiest first, without reading all that waits.
CREATE INDEX orders_waiting_by_risk ON orders (json_extract(body, '$.risk')) WHERE waiting;
