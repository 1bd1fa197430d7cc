# Databricks notebook source
from pyspark.sql import functions as F

schema = dbutils.widgets.get("schema")

days = spark.table(f"{schema}.orders").groupBy(F.to_date("ordered_at").alias("day"))
days.agg(F.sum("amount").alias("revenue")).write.mode("overwrite").saveAsTable(f"{schema}.daily_revenue")
