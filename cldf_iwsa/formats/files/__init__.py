"""Bytes, tables and safe writing, whatever they hold."""
