# Databricks notebook source
import os

orders = (
    spark.read.format("jdbc")
    .option("url", dbutils.widgets.get("orders_url"))
    .option("dbtable", "orders")
    .option("user", "etl")
    .option("password", os.environ["ORDERS_PASSWORD"])
    .load()
)
orders.write.mode("overwrite").saveAsTable(f"{dbutils.widgets.get('schema')}.raw_orders")
