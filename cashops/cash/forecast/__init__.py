"""The branches of the forecast. sql/cashflow_forecast.sql chooses among them."""
