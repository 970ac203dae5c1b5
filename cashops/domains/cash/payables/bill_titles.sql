select file_id, source_file, arrived_at, title from read_parquet($bill_title_files) join cash.other_files as files using (reading)
