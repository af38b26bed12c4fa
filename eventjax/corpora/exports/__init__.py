"""What annotation tools export. `markup` holds what their readers share."""
