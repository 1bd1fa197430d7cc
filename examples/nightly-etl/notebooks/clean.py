# Databricks notebook source
schema = dbutils.widgets.get("schema")

orders = spark.table(f"{schema}.raw_orders").dropna(subset=["ordered_at", "amount"]).dropDuplicates(["id"])
orders.write.mode("overwrite").saveAsTable(f"{schema}.orders")
